# shellcheck shell=sh disable=SC2154
[ "$restart" = true ] || systemctl reload-or-restart "$unit" || {
  show_unit "$unit"
  exit 1
}
