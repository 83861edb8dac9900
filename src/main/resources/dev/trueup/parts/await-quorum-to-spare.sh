# shellcheck shell=sh disable=SC2154
# Ends well when this host's member can stop without the quorum ending. One or two members never can, and are let.

can_stop() {
  own_id=$(etcd_call /v3/maintenance/status '{}' 2>/dev/null | etcd_field member_id)
  etcd_down=" (this member has lost its quorum)"
  etcd_count_others "$own_id" 2>/dev/null && { [ "$etcd_voters" -le 2 ] || [ "$etcd_serving" -gt $((etcd_voters / 2)) ]; }
}

await "$patience" can_stop || {
  echo "restarting this member would end etcd's quorum, since these do not serve:$etcd_down"
  exit 1
}
