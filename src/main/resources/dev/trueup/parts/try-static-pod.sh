# shellcheck shell=sh disable=SC2154
# The functions of a trial for a static pod: the process $old_pid must give way to a healthy one.
has_process() {
  [ -n "$(static_pod_pid "$name")" ]
}

# Before the kubelet starts a changed pod it tells the API server, which without etcd takes 34 s to fail each request.
usual_start=20
[ "$name" != etcd ] || usual_start=120

make_way() {
  # The kubelet replaces the pod by itself only if the manifest differs from the one that it last read.
  [ "$(manifest_sum)" = "$old_sum" ] || manifest_pending=true
  [ -z "$old_pid" ] || end_static_pod "$name" "$old_pid" "$manifest_pending"
  start_patience=20
  [ "$manifest_pending" = false ] || start_patience=${kubelet_patience:-$usual_start}
  if ! await "$start_patience" has_started; then
    # After repeated crashes the kubelet waits up to five minutes between tries. And one that was started while the API
    # was down never lets go of a pod whose manifest has changed. A restart makes it forget both.
    flock -n /run/trueup/nudge sh -c 'systemctl restart kubelet && sleep 5' || true
  fi
}

count_starts() {
  for log in $(container_logs); do
    case "$old_logs $new_logs" in *"$log"*) ;; *) new_logs="$new_logs $log" && starts=$((starts + 1)) ;; esac
  done
}

has_started() {
  count_starts
  [ "$starts" -gt 0 ] || has_process
}

# A full etcd has come back too, or a higher quota could never be tried.
serves() {
  pid=$(static_pod_pid "$name")
  [ -n "$pid" ] && [ "$pid" != "$old_pid" ] && static_pod_answers "$name" "$pid" '?exclude=NOSPACE'
}

# A container that has said nothing may be only just starting.
keeps_crashing() {
  count_starts
  [ "$starts" -ge "$fatal_crashes" ] && [ -s "${new_logs##* }" ] && ! has_process
}

serves_or_keeps_crashing() {
  serves || keeps_crashing
}

has_ended() {
  [ ! -d "/proc/$pid" ]
}

comes_up() {
  if [ "$restorable" = false ]; then
    await "$patience" serves
  else
    await $((usual_start + 60)) has_started && await "$patience" serves_or_keeps_crashing && serves && ! await "$probation" has_ended
  fi
}

load() {
  new_logs=
  starts=0
  # One that is down with nothing new to read has crashed already.
  fatal_crashes=2
  [ -n "$old_pid" ] || [ "$writes_files" = true ] || fatal_crashes=1
  make_way
  if comes_up; then
    resume_api
    # What follows needs the API, which takes a while to find etcd again.
    [ "$awaits_api" = false ] || await 90 api_answers || true
    return
  fi
  manifest_pending=false
  note_process
  return 1
}

explain() {
  [ ! -s "${new_logs##* }" ] || {
    show_log "$name" "${new_logs##* }"
    return
  }
  show_container "$name"
  show_unit kubelet 8
}
