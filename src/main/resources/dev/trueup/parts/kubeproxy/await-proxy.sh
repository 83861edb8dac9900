# shellcheck shell=sh disable=SC2154
if ! await "$patience" answers "$url"; then
  echo "kube-proxy did not become healthy within $patience s"
  show_container kube-proxy
  exit 1
fi
