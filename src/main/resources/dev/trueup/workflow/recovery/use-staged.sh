# shellcheck shell=sh disable=SC2154
[ "$founds" = false ] || mv -T "$staged/member" /var/lib/etcd/member
rm -rf "$staged" "$staged.db"
[ ! -d /var/lib/etcd ] || sync /var/lib/etcd
