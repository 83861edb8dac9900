# shellcheck shell=sh disable=SC2154,SC2034
pid=$(static_pod_pid etcd)
etcd_patience=4
status='' list=''

# Succeeds unless the member may yet have a quorum, as during an election.
has_answered() {
  status=$(etcd_call /v3/maintenance/status '{}') || return 1
  case $status in *'"isLearner":'*true*) return 0 ;; esac
  [ -n "$(echo "$status" | etcd_field leader)" ] && list=$(etcd_call /v3/cluster/member/list '{"linearizable": true}')
}

report_members() {
  etcd_url=$(etcd_own_url)
  await 4 has_answered || true
  [ -z "$status" ] || report etcd-status "$status"
  if [ -z "$list" ]; then
    # The peers' port answers without a quorum too.
    peers=$(etcd_curl -f --http1.1 --url "$(static_pod_flag "$pid" listen-peer-urls | cut -d , -f 1)/members") || return 0
    report etcd-members "$(echo "$peers" | tr -d '\n')"
    return
  fi
  report etcd-quorum yes
  report etcd-members "$list"
  own_id=$(echo "$status" | etcd_field member_id)
  echo "$list" | etcd_table | {
    while read -r id _ _ url _; do
      { [ "$id" = "$own_id" ] || etcd_serves "$url"; } && report etcd-up "$id" &
    done
    wait
  }
}

[ -z "$pid" ] || report_members 2>/dev/null
if [ -z "$list" ] && [ -d /var/lib/etcd/member ]; then
  # Log files are named by the kubelet, without spaces.
  # shellcheck disable=SC2012
  last_words=$(ls -t /var/log/pods/kube-system_etcd-*/etcd/*.log 2>/dev/null | head -n 2 | xargs -r tail -n 200 2>/dev/null || true)
  # A member that comes back with less than it had acknowledged ends with the first at every start.
  case $last_words in *'tocommit('*'is out of range'*) [ -n "$pid" ] || report etcd-log-lost yes ;; esac
  case $last_words in *'permanently removed from the cluster'*) report etcd-removed yes ;; esac
fi
