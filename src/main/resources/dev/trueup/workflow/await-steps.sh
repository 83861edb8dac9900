# shellcheck shell=sh disable=SC2154
# Prints the steps of an earlier run that are still going after $patience seconds.
idle() {
  running=$(systemctl list-units --plain --no-legend --state activating,active,deactivating 'trueup-step-*' | cut -d ' ' -f 1)
  [ -z "$running" ]
}
[ ! -d /run/systemd/system ] || idle || await "$patience" idle || echo "$running"
