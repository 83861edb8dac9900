# shellcheck shell=sh
# A kubelet without a certificate asks for one with its bootstrap kubeconfig, which here logs in with the present one.
store=/var/lib/kubelet/pki/kubelet-client-current.pem
bootstrap=/etc/kubernetes/bootstrap-kubelet.conf
present=$(readlink -f "$store")
work=$(mktemp -d /run/trueup-rotate.XXXXXX)
finish() {
  if [ ! -s "$store" ]; then
    if [ "$present" = "$store" ]; then cp -p "$work/present.pem" "$store"; else ln -sf "$present" "$store"; fi
    systemctl restart kubelet
  fi
  rm -rf "$work" "$bootstrap"
}
trap finish EXIT
trap 'exit 1' TERM

cp -pL "$store" "$work/present.pem"
(umask 077 && sed "s|$store|$work/present.pem|" /etc/kubernetes/kubelet.conf >"$bootstrap")
systemctl stop kubelet
rm "$store"
systemctl start kubelet
await 120 test -s "$store" || {
  echo "the kubelet got no new client certificate, and keeps the one that it has"
  show_unit kubelet
  exit 1
}
sync /etc/kubernetes/kubelet.conf "$store" /var/lib/kubelet/pki
