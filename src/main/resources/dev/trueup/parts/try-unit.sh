# shellcheck shell=sh disable=SC2154
# The functions of a trial for a systemd service. They need "serves", which says whether it is healthy.
main_pid() {
  systemctl show -p MainPID --value "$unit"
}

has_ended() {
  [ "$started_pid" = 0 ] || [ "$(main_pid)" != "$started_pid" ]
}

serves_or_has_ended() {
  has_ended || serves
}

load() {
  systemctl daemon-reload
  systemctl reset-failed "$unit" 2>/dev/null || true
  systemctl restart "$unit" 2>/dev/null || return 1
  if [ "$restorable" = false ]; then
    await "$patience" serves
    return
  fi
  started_pid=$(main_pid)
  # Some settings end a service only after it has begun to answer.
  await "$patience" serves_or_has_ended && ! await "$probation" has_ended && serves
}
