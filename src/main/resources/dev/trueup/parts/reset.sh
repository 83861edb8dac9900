# shellcheck shell=sh disable=SC2154
# Ends the pods, then removes the cluster's data, rules and files. Every step can be repeated.
# The step of a killed run may still be at it.
mkdir -p /run/trueup
exec 8>/run/trueup/reset
flock 8

for unit in trueup-vip kubelet trueup-balancer trueup-network trueup-host; do
  systemctl --quiet disable --now "$unit" 2>/dev/null || true
  systemctl reset-failed "$unit" 2>/dev/null || true
done
systemctl stop 'trueup-dns-address@*' 2>/dev/null || true
rm -f /etc/systemd/system/multi-user.target.wants/trueup-dns-address@*.service
if systemctl --quiet is-active kubelet; then
  echo "the kubelet does not stop"
  exit 1
fi

# Before the pods are ended, so that a busy volume stops the reset while they still run. They keep their own view.
unmount_below /var/lib/kubelet

if [ -d /var/lib/kubelet/pods ] && command -v ctr >/dev/null; then
  systemctl start containerd
  # kubeadm removes the pods through the runtime, which undoes their networks. It also deletes folders, so it is shown
  # empty ones. The inner shell expands its own arguments.
  # shellcheck disable=SC2016
  timeout 240 unshare --mount --propagation private sh -ec '
    for folder in /var/lib/kubelet /etc/kubernetes /var/lib/etcd; do
      [ ! -d "$folder" ] || mount -t tmpfs empty "$folder"
    done
    exec kubeadm reset phase cleanup-node --cri-socket "$0"' "$cri_socket" || echo "kubeadm did not remove the pods"
  for container in $(ctr -n k8s.io containers ls -q 'labels."io.cri-containerd.kind"'); do
    ctr -n k8s.io tasks kill -s KILL "$container" 2>/dev/null || true
    timeout 20 ctr -n k8s.io tasks rm -f "$container" 2>/dev/null || true
    ctr -n k8s.io containers rm "$container"
  done
fi
reset_network
set_dnf_proxy ''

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
      *-proxy.conf) release "$path" ;;
      yes:*/bin/containerd* | yes:*/bin/ctr | yes:*/bin/runc | yes:/opt/cni/* | yes:*/containerd.service*) ;;
      *) release "$path" ;;
    esac
  done
  case $installed in */etc/trueup/trust-store* | */trueup-????????????????.*) rebuild_trust_store ;; esac
  systemctl daemon-reload
  # The host's own containerd goes back to its own configuration.
  if [ "$runtime_was_active" = active ] && systemctl cat containerd >/dev/null 2>&1; then systemctl restart containerd; fi
fi

rm -rf /var/lib/etcd/trueup-discarded-* /var/lib/etcd/trueup-staged
[ "$wipe_etcd" = false ] || wipe /var/lib/etcd
for folder in /var/lib/kubelet /var/log/pods /var/log/containers /etc/kubernetes; do wipe "$folder"; done
[ "$(readlink /root/.kube/config)" != /etc/kubernetes/admin.conf ] || rm /root/.kube/config
rm -rf /run/trueup/kubectl-cache "$ledger/healthy" "$ledger/addons" "$rebuild_intent"
rmdir /etc/trueup /etc/systemd/system/kubelet.service.d /etc/containerd/certs.d/* 2>/dev/null || true
grep -qs . "$ledger/installed" || wipe "$ledger"
[ -z "$intents" ] || rm -rf "$intents"
rmdir /var/lib/trueup 2>/dev/null || true
sync -f /etc /var/lib
