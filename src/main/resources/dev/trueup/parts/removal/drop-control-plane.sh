# shellcheck shell=sh disable=SC2154
# The service accounts' key goes last, since it is what shows that there is something to take away.
cd /etc/kubernetes || exit
for path in trueup/kube-apiserver/*; do release "/etc/kubernetes/$path"; done
rm -rf trueup/kube-apiserver trueup-discarded "$ledger"/healthy/kube-* "$ledger/addons"
rm -f admin.conf super-admin.conf controller-manager.conf scheduler.conf
rm -f pki/ca.key pki/front-proxy-* pki/apiserver.* pki/apiserver-kubelet-client.*
[ "$manages_etcd" = false ] || rm -f pki/apiserver-etcd-client.*
[ "$(readlink /root/.kube/config)" != /etc/kubernetes/admin.conf ] || rm /root/.kube/config
sync -f .
rm -f pki/sa.pub pki/sa.key
