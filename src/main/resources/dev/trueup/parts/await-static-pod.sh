# shellcheck shell=sh disable=SC2154
serves() {
  answers "$url" || return 1
  pid=$(static_pod_pid "$name")
  [ -n "$pid" ] && [ "$pid" != "$old_pid" ]
}
if ! await "$patience" serves; then
  echo "$name did not become healthy at $url within $patience s"
  show_container "$name"
  exit 1
fi
