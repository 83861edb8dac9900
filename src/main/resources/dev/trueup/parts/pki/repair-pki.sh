# shellcheck shell=sh disable=SC2154
# kubeadm makes what is missing and keeps the rest, so bad files are first moved aside. Keys are never deleted.
pki=/etc/kubernetes/pki
aside=/etc/kubernetes/trueup-discarded/$(date -u +%Y%m%dT%H%M%SZ)
for path in $discard; do
  [ -e "$path" ] || [ -L "$path" ] || continue
  (umask 077 && mkdir -p "$aside${path%/*}")
  mv "$path" "$aside$path"
done
[ -z "$ca_text" ] || printf '%s' "$ca_text" >"$pki/ca.crt"
[ -z "$sa_text" ] || printf '%s' "$sa_text" >"$pki/sa.pub"

phase certs all
# One at a time, because kubeadm refuses to go on past a sound kubeconfig that names the other valid server.
for name in admin super-admin kubelet controller-manager scheduler; do
  [ -e "/etc/kubernetes/$name.conf" ] || phase kubeconfig "$name" &
done
wait
for name in admin super-admin kubelet controller-manager scheduler; do
  sync "/etc/kubernetes/$name.conf"
done
sync "$pki"/*.* "$pki"/etcd/* "$pki/etcd" "$pki"

# So that root's kubectl works without flags.
if [ ! -e /root/.kube/config ] && [ ! -L /root/.kube/config ]; then
  mkdir -p /root/.kube
  ln -s /etc/kubernetes/admin.conf /root/.kube/config
fi
