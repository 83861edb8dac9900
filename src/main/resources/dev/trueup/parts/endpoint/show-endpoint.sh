# shellcheck shell=sh disable=SC2154
ask_endpoint
echo "$endpoint${peer:+ at $peer}: ${complaint:-$state}"
for unit in $units; do
  [ ! -e "/etc/systemd/system/$unit.service" ] || show_unit "$unit"
done
