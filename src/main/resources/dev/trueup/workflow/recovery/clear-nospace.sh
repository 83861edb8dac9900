# shellcheck shell=sh
# Each member raises an alarm of its own, and one that has left or was restored away may have left one behind.
full_members() {
  alarms=$(etcd_call /v3/maintenance/alarm '{"action": "GET"}') || return 1
  echo "$alarms" | tr '{' '\n' | sed -n '/NOSPACE/s/.*"memberID": *"\([0-9]*\)".*/\1/p'
}

members=$(full_members)
for id in $members; do
  etcd_call /v3/maintenance/alarm "{\"action\": \"DEACTIVATE\", \"alarm\": \"NOSPACE\", \"memberID\": \"$id\"}" >/dev/null
done
members=$(full_members)
[ -z "$members" ] || {
  echo "etcd has raised the alarm again; see trueup status"
  exit 1
}
