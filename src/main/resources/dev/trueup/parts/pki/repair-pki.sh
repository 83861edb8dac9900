# shellcheck shell=sh disable=SC2154
# Has kubeadm make the files in $discard afresh. It keeps whatever exists, so it works in a folder that has only the CAs.
pki=/etc/kubernetes/pki
[ -z "$ca_text" ] || printf '%s' "$ca_text" | make_ready "$pki/ca.crt"
[ -z "$sa_text" ] || printf '%s' "$sa_text" | make_ready "$pki/sa.pub"
place_ready

trap 'rm -rf "$stage" "$kubeadm_work"' EXIT
rm -rf "$stage"
(umask 077 && mkdir -p "$stage$pki/etcd")
for path in "$pki"/ca.* "$pki"/front-proxy-ca.* "$pki"/etcd/ca.*; do
  [ ! -f "$path" ] || printf '%s\n' "$discard" | grep -qxF "$path" || cp "$path" "$stage$path"
done

# issue shared|own: the keys that hosts share, or what is signed with them.
issue() {
  jobs=
  for path in $discard; do
    name=${path#/etc/kubernetes/}
    case $1:$name in
      shared:*ca.key | shared:*/sa.key) ;;
      shared:* | own:*ca.key | own:*/sa.key) continue ;;
    esac
    case $name in
      *.conf) phase kubeconfig "${name%.conf}" --kubeconfig-dir "$stage/etc/kubernetes" & ;;
      *.key) phase certs "$(printf '%s' "${name%.key}" | cut -d / -f 2- | tr / -)" & ;;
      *) continue ;;
    esac
    jobs="$jobs $!"
  done
  for job in $jobs; do wait "$job"; done
}
issue shared
issue own

for path in $discard; do
  case $path in /etc/kubernetes/*) make_ready "$path" <"$stage$path" ;; esac
done
# Before kubelet.conf changes: after a power cut in between, the old one is seen to lack its certificate.
for path in $discard; do
  case $path in /var/*) set_aside "$path" && rm -f "$path" ;; esac
done
place_ready
# A process that started while the files were waiting has read the old ones, and must look older than the new.
for path in $discard; do
  case $path in /etc/kubernetes/*) touch -c "$path" ;; esac
done

# So that root's kubectl works without flags.
if [ -e /etc/kubernetes/admin.conf ] && [ ! -e /root/.kube/config ] && [ ! -L /root/.kube/config ]; then
  mkdir -p /root/.kube
  ln -s /etc/kubernetes/admin.conf /root/.kube/config
fi
