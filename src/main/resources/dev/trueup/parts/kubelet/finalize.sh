# shellcheck shell=sh
# The kubelet starts its store of certificates from kubelet.conf, and kubeadm does nothing until that is there.
store=/var/lib/kubelet/pki/kubelet-client-current.pem
[ -s "$store" ] || systemctl restart kubelet
await 60 test -s "$store" || {
  show_unit kubelet
  exit 1
}
phase kubelet-finalize all
sync /etc/kubernetes/kubelet.conf /var/lib/kubelet/pki/*
