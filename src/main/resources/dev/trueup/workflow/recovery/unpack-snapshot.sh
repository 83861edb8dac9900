# shellcheck shell=sh disable=SC2154
# Makes the data of a cluster of one member from the snapshot.
trap 'unmount_tools; rm -rf "$staged.db" "$kubeadm_work"' EXIT
mount_tools
# Kubernetes' images of etcd 3.5 have no etcdutl, and from 3.6 on etcdctl cannot restore.
restorer=$tools/etcdutl
[ -x "$restorer" ] || restorer=$tools/etcdctl
rm -rf "$staged"
"$restorer" snapshot restore "$staged.db" --data-dir "$staged" --name "$member" --initial-cluster "$member=$peer_url" \
  --initial-advertise-peer-urls "$peer_url" --initial-cluster-token "$cluster_id" --bump-revision "$bump" --mark-compacted
sync -f "$staged"
