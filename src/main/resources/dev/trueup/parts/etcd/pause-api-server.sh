# shellcheck shell=sh disable=SC2154
# An API server whose etcd restarts would keep clients waiting. Stopped first, it sends them to the others.
api_manifest=/etc/kubernetes/manifests/kube-apiserver.yaml
# The kubelet ignores manifests whose names start with a dot.
paused_manifest=/etc/kubernetes/manifests/.kube-apiserver.paused

resume_api() {
  [ ! -f "$paused_manifest" ] || [ -f "$api_manifest" ] || mv "$paused_manifest" "$api_manifest"
}

api_pid=$(static_pod_pid kube-apiserver)
if [ -n "$api_pid" ] && [ -f "$api_manifest" ]; then
  trap 'resume_api; rm -rf "$kubeadm_work"' EXIT
  trap 'exit 143' TERM
  mv -f "$api_manifest" "$paused_manifest"
  end_static_pod kube-apiserver "$api_pid" true
fi
