# shellcheck shell=sh disable=SC2154
if ! await "$patience" serves; then
  echo "the kubelet did not become healthy within $patience s"
  explain
  exit 1
fi
