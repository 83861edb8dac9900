# shellcheck shell=sh disable=SC2154
# Writes the manifest if there is a $phase, and sees to it that the process $old_pid gives way to a new one.
if [ -n "$phase" ]; then
  # A phase is named by two words.
  # shellcheck disable=SC2086
  phase $phase
  sync "/etc/kubernetes/manifests/$name.yaml"
fi

old_is_gone() {
  [ "$(static_pod_pid "$name")" != "$old_pid" ]
}
if [ -n "$old_pid" ]; then
  # The kubelet replaces the pod by itself only if the manifest differs from the one that it last read.
  [ "$kubelet_reloads" = false ] || await 25 old_is_gone || true
  old_is_gone || kill "$old_pid" || true
elif [ -z "$phase" ] && ! await 20 old_is_gone; then
  # After repeated crashes the kubelet waits up to five minutes between tries; a restart makes it forget.
  flock -n /run/trueup/nudge sh -c 'systemctl restart kubelet && sleep 5' || true
fi
