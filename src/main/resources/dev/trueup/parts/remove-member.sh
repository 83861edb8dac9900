# shellcheck shell=sh disable=SC2154
# Removes a member if it is a learner, or if a majority of the voters that remain are serving.

hand_over_leadership() {
  [ "$(etcd_call /v3/maintenance/status '{}' | etcd_field leader)" = "$member_id" ] || return 0
  heir=$(etcd_call /v3/maintenance/status '{}' | etcd_field member_id)
  # Otherwise writes would wait for an election.
  etcd_call /v3/maintenance/transfer-leadership "{\"targetID\": \"$heir\"}" "$(echo "$row" | cut -d ' ' -f 4)" >/dev/null
}

is_removed() {
  why="etcd has no quorum"
  etcd_count_others "$member_id" 2>/dev/null || return 1
  row=$(echo "$etcd_rows" | grep "^$member_id ") || return 0
  case $row in
  *' voter '*)
    why="the others would have no quorum${etcd_down:+, since these do not serve:$etcd_down}"
    [ "$etcd_serving" -gt $(((etcd_voters - 1) / 2)) ] || return 1
    hand_over_leadership 2>/dev/null || true
    ;;
  esac
  why=$(etcd_call /v3/cluster/member/remove "{\"ID\": \"$member_id\"}" 2>&1)
}

await 90 is_removed || {
  echo "the member $member_name was not removed: $why"
  exit 1
}
