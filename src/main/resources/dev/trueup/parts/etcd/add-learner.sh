# shellcheck shell=sh disable=SC2154
# Has the member at $etcd_url list this host as a learner, and puts the members into kubeadm's configuration.

is_listed() {
  rows=$(etcd_members 2>&1) || {
    why=$rows
    return 1
  }
  ! echo "$rows" | grep -qF " $peer_url " || return 0
  # etcd refuses until all members have been connected for five seconds.
  why=$(etcd_call /v3/cluster/member/add "{\"peerURLs\": [\"$peer_url\"], \"isLearner\": true}" 2>&1)
  return 1
}

await 90 is_listed || {
  echo "the member at $etcd_url did not take this host as a learner: $why"
  exit 1
}
members=$(echo "$rows" | awk -v url="$peer_url" -v name="$member_name" '{ print ($3 == url ? name : $5 == "-" ? $1 : $5) "=" $3 }' |
  paste -sd , -)
sed -i "s|@MEMBERS@|$members|" "$etcd_config"
