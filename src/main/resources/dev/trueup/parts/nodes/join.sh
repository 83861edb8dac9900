# shellcheck shell=sh disable=SC2154
# With a $join_config this is kubeadm join. Without one the host is half-joined or has lost its credentials, and the
# kubelet is given a token to ask for new ones; its containers are not touched.
token=${bootstrap%% *}
ca=${bootstrap##* }
endpoint=${bootstrap#* }
endpoint=${endpoint%% *}
store=/var/lib/kubelet/pki/kubelet-client-current.pem
trap 'rm -rf "$discovery_file" "$patches" /run/trueup/join.yaml /etc/kubernetes/bootstrap-kubelet.conf' EXIT

write_kubeconfig() (
  umask 077
  printf '{"apiVersion": "v1", "kind": "Config", "current-context": "join",
    "clusters": [{"name": "kubernetes", "cluster": {"server": "https://%s", "certificate-authority-data": "%s"}}],
    "users": [{"name": "join", "user": {"token": "%s"}}],
    "contexts": [{"name": "join", "context": {"cluster": "kubernetes", "user": "join"}}]}\n' "$endpoint" "$ca" "$token" >"$1"
)

systemctl stop kubelet
if [ -n "$join_config" ]; then
  write_kubeconfig "$discovery_file"
  printf '%s' "$join_config" >/run/trueup/join.yaml
  mkdir -p "$patches"
  printf '%s' "$kubelet_patch" >"$patches/kubeletconfiguration+merge.json"
  kubeadm join --config /run/trueup/join.yaml --ignore-preflight-errors "$ignored" || {
    show_unit kubelet 8
    exit 1
  }
else
  mkdir -p /etc/kubernetes/pki /etc/kubernetes/manifests
  for file in /etc/kubernetes/kubelet.conf "$store"; do
    [ ! -e "$file" ] || mv -f "$file" "$file.before-join"
    rm -f "$file"
  done
  printf '%s' "$ca" | base64 -d >/etc/kubernetes/pki/ca.crt
  write_kubeconfig /etc/kubernetes/bootstrap-kubelet.conf
  systemctl restart kubelet
  await 120 test -s "$store" || {
    echo "the kubelet got no client certificate"
    show_unit kubelet
    # What it had may still work.
    for file in /etc/kubernetes/kubelet.conf "$store"; do
      [ ! -e "$file.before-join" ] || mv -f "$file.before-join" "$file"
    done
    systemctl restart kubelet
    exit 1
  }
  rm -f /etc/kubernetes/kubelet.conf.before-join "$store.before-join"
fi
sync /etc/kubernetes/pki/ca.crt /etc/kubernetes/kubelet.conf "$store" /var/lib/kubelet/pki
