# shellcheck shell=sh disable=SC2154,SC2034
if [ -n "$new_image" ] && ! ctr -n k8s.io images ls -q | grep -qxF "$new_image"; then
  # Before the running pod is stopped, so that a wrong name costs nothing.
  kubeadm config images pull --config "$etcd_config"
fi
manifest=/etc/kubernetes/manifests/$name.yaml

manifest_sum() {
  [ ! -f "$manifest" ] || cksum <"$manifest"
}

container_logs() {
  # Log files are named by the kubelet, without spaces.
  ls -tr /var/log/pods/kube-system_"$name"-*/"$name"/*.log 2>/dev/null || true
}

# Notes what runs before files are written.
note_process() {
  old_pid=$(static_pod_pid "$name")
  old_sum=$(manifest_sum)
  old_logs=$(container_logs)
}

api_answers() {
  static_pod_answers kube-apiserver "$(static_pod_pid kube-apiserver)"
}

# end_static_pod NAME PID BY_KUBELET: the kubelet ends a process by itself only if its manifest has changed.
end_static_pod() {
  ending_name=$1 ending_pid=$2
  delay=$(static_pod_flag "$2" shutdown-delay-duration | awk '{ print /^[0-9]+s$/ ? $0 + 0 : 25 }')
  [ "$3" = false ] || await 25 is_ending || true
  is_ending || kill "$2" || true
  # An API server that has stopped listening waits a minute for its watches, and the API is down for as long.
  grace=30
  [ "$1" != kube-apiserver ] || grace=5
  if ! await $((${delay:-0} + 3)) is_ended; then
    kill "$2" || true
    await "$grace" is_ended || kill -KILL "$2" || true
  fi
}

is_ended() {
  [ "$(static_pod_pid "$ending_name")" != "$ending_pid" ]
}

is_ending() {
  is_ended || ! static_pod_answers "$ending_name" "$ending_pid"
}

# Replaced where the API server has been stopped for etcd's restart.
resume_api() { :; }

awaits_api=false
[ "$name" != etcd ] || ! api_answers || awaits_api=true

# A process that has started since the plan has read whatever is not written here.
planned_pid=$old_pid
note_process
[ "$writes_files" = true ] || old_pid=$planned_pid
