# shellcheck shell=sh
is_stopped() {
  [ -z "$(static_pod_pid "$1")" ]
}

# stop_static_pod NAME: the kubelet ends a pod whose manifest has gone, but the kubelet may be down.
stop_static_pod() {
  rm -f "/etc/kubernetes/manifests/$1.yaml"
  [ ! -d /etc/kubernetes/manifests ] || sync /etc/kubernetes/manifests
  for signal in TERM KILL; do
    stopping=$(static_pod_pid "$1")
    [ -z "$stopping" ] || kill -s "$signal" "$stopping" || true
    # An API server turns requests away after its shutdown delay, and then only waits for its watches.
    ! await 12 is_stopped "$1" || return 0
  done
  echo "$1 does not stop"
  return 1
}

systemctl stop trueup-vip 2>/dev/null || true
for component in kube-controller-manager kube-scheduler kube-apiserver; do stop_static_pod "$component"; done
