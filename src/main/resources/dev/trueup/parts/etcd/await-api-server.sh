# shellcheck shell=sh disable=SC2154

is_ready() {
  static_pod_answers kube-apiserver "$(static_pod_pid kube-apiserver)"
}

await "$patience" is_ready || {
  echo "the API server did not come back after etcd's restart"
  show_container kube-apiserver
  exit 1
}
