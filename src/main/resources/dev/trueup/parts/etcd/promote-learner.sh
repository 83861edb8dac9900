# shellcheck shell=sh disable=SC2154
# etcd refuses to give a learner a vote until it has caught up.

is_voter() {
  why="the member at $etcd_url does not list it"
  row=$(etcd_members 2>/dev/null | grep -F " $peer_url ") || return 1
  case $row in
  *' voter '*) etcd_serves "$(echo "$row" | cut -d ' ' -f 4)" ;;
  *) why=$(etcd_call /v3/cluster/member/promote "{\"ID\": \"${row%% *}\"}" 2>&1) && return 1 ;;
  esac
}

await 600 is_voter || {
  echo "the learner was not promoted: $why"
  show_container etcd
  exit 1
}
