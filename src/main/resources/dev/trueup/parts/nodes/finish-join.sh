# shellcheck shell=sh disable=SC2154
rm -f /etc/kubernetes/bootstrap-kubelet.conf
if [ -n "$ca_text" ]; then
  mkdir -p /etc/kubernetes/pki
  printf '%s' "$ca_text" >/etc/kubernetes/pki/ca.crt
  sync /etc/kubernetes/pki/ca.crt
fi
