# shellcheck shell=sh disable=SC2154
own_status() {
  etcd_call /v3/maintenance/status '{}'
}

if [ "$compacts" = true ]; then
  # A full etcd takes not even the write with which the API server would have it compact. Asked again, a member
  # refuses, but only once its own compaction is over.
  revision=$(own_status | etcd_field revision)
  said=$(etcd_patience=500 etcd_call /v3/kv/compaction "{\"revision\": \"$revision\", \"physical\": true}" 2>&1) ||
    case $said in
      *'has been compacted'*) ;;
      *) echo "$said" && exit 1 ;;
    esac
fi

# The answer has no header, by which etcd_call would know a success.
etcd_patience=600 etcd_curl -f -d '{}' --url "$(etcd_own_url)/v3/maintenance/defragment" >/dev/null
await 60 etcd_serves "$(etcd_own_url)" || {
  echo "the member does not serve again"
  show_container etcd
  exit 1
}

size=$(own_status | etcd_field dbSize)
quota=$(static_pod_flag "$(static_pod_pid etcd)" quota-backend-bytes)
[ "${quota:-0}" -ne 0 ] || quota=2147483648
[ "$quota" -lt 0 ] || [ "$size" -lt "$quota" ] || {
  echo "the database still takes $((size / 1048576)) MiB of a quota of $((quota / 1048576)) MiB; delete objects, or" \
    "raise etcd.args.quota-backend-bytes and run trueup apply, and then run this again"
  exit 1
}
