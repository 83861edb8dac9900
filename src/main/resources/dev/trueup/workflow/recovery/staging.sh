# shellcheck shell=sh disable=SC2034
# New data are made on etcd's own disk, so that a rename puts them in place.
staged=/var/lib/etcd/trueup-staged

# need_room KIB: so that making new data does not fill the disk under the old.
need_room() {
  free=$(df -Pk /var/lib/etcd | awk 'NR == 2 { print $4 }')
  [ "$free" -gt $(($1 + 262144)) ] || {
    echo "/var/lib/etcd has $((free / 1024)) MiB free, and $(($1 / 1024 + 256)) MiB are needed" >&2
    exit 1
  }
}
