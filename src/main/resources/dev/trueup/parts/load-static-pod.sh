# shellcheck shell=sh disable=SC2154
# Writes the manifest if there is a $phase, and sees to it that the process $old_pid gives way to a new one.
if [ -n "$new_image" ] && ! ctr -n k8s.io images ls -q | grep -qxF "$new_image"; then
  # Before the running pod is stopped, so that a wrong name costs nothing.
  kubeadm config images pull --config "$kubeadm_work/config.yaml"
fi
if [ -n "$phase" ]; then
  # A phase is named by two words.
  # shellcheck disable=SC2086
  phase $phase
  sync "/etc/kubernetes/manifests/$name.yaml"
fi

old_is_gone() {
  [ "$(static_pod_pid "$name")" != "$old_pid" ]
}
old_is_going() {
  old_is_gone || ! answers "$url" 2>/dev/null
}
if [ -n "$old_pid" ]; then
  # The kubelet replaces the pod by itself only if the manifest differs from the one that it last read.
  [ "$kubelet_reloads" = false ] || await 25 old_is_going || true
  old_is_going || kill "$old_pid" || true
  # An API server that has stopped listening waits a minute for its watches, and the API is down for as long.
  grace=30
  [ "$name" != kube-apiserver ] || grace=5
  if ! await 3 old_is_gone; then
    kill "$old_pid" || true
    await "$grace" old_is_gone || kill -KILL "$old_pid" || true
  fi
elif [ -z "$phase" ] && ! await 20 old_is_gone; then
  # After repeated crashes the kubelet waits up to five minutes between tries; a restart makes it forget.
  flock -n /run/trueup/nudge sh -c 'systemctl restart kubelet && sleep 5' || true
fi
