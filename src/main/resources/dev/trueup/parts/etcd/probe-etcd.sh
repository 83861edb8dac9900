# shellcheck shell=sh disable=SC2154,SC2034
pid=$(static_pod_pid etcd)
etcd_patience=4

report_members() {
  etcd_url=$(etcd_own_url)
  if status=$(etcd_call /v3/maintenance/status '{}'); then
    report etcd-status "$status"
    if [ -n "$(echo "$status" | etcd_field leader)" ] && list=$(etcd_call /v3/cluster/member/list '{"linearizable": true}'); then
      report etcd-quorum yes
      report etcd-members "$list"
      own_id=$(echo "$status" | etcd_field member_id)
      echo "$list" | etcd_table | {
        while read -r id _ _ url _; do
          { [ "$id" = "$own_id" ] || etcd_serves "$url"; } && report etcd-up "$id" &
        done
        wait
      }
      return
    fi
  fi
  # The peers' port answers without a quorum too.
  list=$(etcd_curl -f --url "$(static_pod_flag "$pid" listen-peer-urls | cut -d , -f 1)/members") || return 0
  report etcd-members "$(echo "$list" | tr -d '\n')"
}

if [ -n "$pid" ]; then
  report_members 2>/dev/null
elif [ -d /var/lib/etcd/member ]; then
  # A member that comes back with less than it had acknowledged ends with this at every start.
  ! show_container etcd 2>/dev/null | grep -q 'tocommit(.*) is out of range' || report etcd-log-lost yes
fi
