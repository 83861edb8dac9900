# shellcheck shell=sh disable=SC2154
serves() {
  if [ -n "$url" ]; then answers "$url"; else systemctl --quiet is-active kubelet; fi
}
if ! await "$patience" serves; then
  echo "the kubelet did not become healthy within $patience s"
  show_unit kubelet
  exit 1
fi
