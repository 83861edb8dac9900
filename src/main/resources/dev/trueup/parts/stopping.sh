# shellcheck shell=sh disable=SC2154
is_stopped() {
  [ -z "$(static_pod_pid "$1")" ]
}

# stop_process NAME: ends a static pod's process, which stays away only if its manifest or the kubelet is gone.
stop_process() {
  for signal in TERM KILL; do
    stopping=$(static_pod_pid "$1")
    [ -z "$stopping" ] || kill -s "$signal" "$stopping" || true
    # An API server turns requests away after its shutdown delay, and then only waits for its watches.
    ! await 12 is_stopped "$1" || return 0
  done
  echo "$1 does not stop"
  return 1
}
