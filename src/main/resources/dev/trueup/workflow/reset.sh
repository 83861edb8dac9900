# shellcheck shell=sh disable=SC2154
# Ends the pods, then removes the cluster's data, rules and files. Every step can be repeated.
for unit in kubelet trueup-network trueup-host; do
  systemctl --quiet disable --now "$unit" 2>/dev/null || true
  systemctl reset-failed "$unit" 2>/dev/null || true
done
if systemctl --quiet is-active kubelet; then
  echo "the kubelet does not stop"
  exit 1
fi

pod_containers() {
  ctr -n k8s.io containers ls -q 'labels."io.cri-containerd.kind"'
}
if [ -d /var/lib/kubelet/pods ] && command -v ctr >/dev/null; then
  systemctl start containerd
  # kubeadm removes the pods properly, through the runtime. It also deletes folders, so it is shown empty ones.
  # The inner shell expands its own arguments.
  # shellcheck disable=SC2016
  timeout 240 unshare --mount --propagation private sh -ec '
    for folder in /var/lib/kubelet /etc/kubernetes /var/lib/etcd; do
      [ ! -d "$folder" ] || { umount -Rl "$folder" 2>/dev/null || true; mount -t tmpfs empty "$folder"; }
    done
    for point in $(awk "\$5 ~ /^\/var\/lib\/kubelet\// { print \$5 }" /proc/self/mountinfo); do [ ! -e "$point" ] || exit 1; done
    exec kubeadm reset phase cleanup-node --cri-socket "$0"' "$cri_socket" >/dev/null 2>&1 || true
  for container in $(pod_containers); do
    ctr -n k8s.io tasks rm -f "$container" >/dev/null 2>&1 || true
    ctr -n k8s.io containers rm "$container"
  done
fi

unmount_below /var/lib/kubelet
reset_network

others=
for task in /run/containerd/io.containerd.runtime.v2.task/*/*; do
  [ ! -d "$task" ] || others=yes
done
if [ -f "$ledger/installed" ]; then
  runtime_was_active=$(systemctl is-active containerd || true)
  if [ -z "$others" ] && grep -qx /etc/systemd/system/containerd.service "$ledger/installed"; then
    systemctl --quiet disable --now containerd
  fi
  installed=$(cat "$ledger/installed")
  echo "$installed" | while IFS= read -r path; do
    # The runtime stays for as long as somebody else's containers need it.
    case $others:$path in
      *:) ;;
      yes:*/bin/containerd* | yes:*/bin/ctr | yes:*/bin/runc | yes:/opt/cni/* | yes:*/containerd.service*) ;;
      *) release "$path" ;;
    esac
  done
  systemctl daemon-reload
  # The host's own containerd goes back to its own configuration.
  if [ "$runtime_was_active" = active ] && systemctl cat containerd >/dev/null 2>&1; then systemctl restart containerd; fi
fi

[ "$wipe_etcd" = false ] || wipe /var/lib/etcd
for folder in /var/lib/kubelet /var/log/pods /var/log/containers /etc/kubernetes; do wipe "$folder"; done
[ "$(readlink /root/.kube/config)" != /etc/kubernetes/admin.conf ] || rm /root/.kube/config
rm -rf /run/trueup/kubectl-cache
rmdir /etc/trueup /etc/systemd/system/kubelet.service.d /etc/containerd/certs.d/* 2>/dev/null || true
grep -qs . "$ledger/installed" || wipe "$ledger"
rmdir /var/lib/trueup 2>/dev/null || true
sync -f /etc /var/lib
