# shellcheck shell=sh disable=SC2154,SC2034
if [ -n "$new_image" ] && ! ctr -n k8s.io images ls -q | grep -qxF "$new_image"; then
  # Before the running pod is stopped, so that a wrong name costs nothing.
  kubeadm config images pull --config "$kubeadm_work/config.yaml"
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

awaits_api=false
[ "$name" != etcd ] || ! api_answers || awaits_api=true

# A process that has started since the plan has read whatever is not written here.
planned_pid=$old_pid
note_process
[ "$writes_files" = true ] || old_pid=$planned_pid
