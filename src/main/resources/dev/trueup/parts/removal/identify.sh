# shellcheck shell=sh
# Prints KEY=VALUE lines that tell which host of which cluster this is.
prefixed() {
  [ ! -f "$2" ] || awk -v key="$1" '{ print key "=" $0 }' "$2"
}

prefixed machine /etc/machine-id
prefixed ca /etc/kubernetes/pki/ca.crt
prefixed etcd-ca /etc/kubernetes/pki/etcd/ca.crt
cat /etc/kubernetes/manifests/etcd.yaml /var/lib/kubelet/kubeadm-flags.env 2>/dev/null |
  sed -nE 's/.*--(name|hostname-override)=([^ "]*).*/name=\2/p' | head -n 1
[ ! -e /etc/kubernetes/pki/etcd/peer.crt ] || echo member=yes
[ -z "$(find /etc/kubernetes/ -type f 2>/dev/null)" ] || echo installed=yes
