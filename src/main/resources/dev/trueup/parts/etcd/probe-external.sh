# shellcheck shell=sh disable=SC2154
# Reports whether an external etcd lets this host in, and whether it holds a cluster.

ask() {
  curl -q -sSg --noproxy '*' --max-time 4 --cacert "$ca_file" --cert "$cert_file" --key "$key_file" "$@" 2>&1
}

if command -v curl >/dev/null; then
  for url in $endpoints; do
    if said=$(ask -f --url "$url/version"); then
      report external-etcd-answers "$url"
      key=$(printf /registry/namespaces/kube-system | base64)
      case $(ask -d "{\"key\": \"$key\", \"count_only\": true}" --url "$url/v3/kv/range" || true) in
      *'"count":'*) report external-etcd-used "$url" ;;
      *'"header":'*) report external-etcd-empty "$url" ;;
      esac
    else
      report external-etcd-silent "$url: $(echo "$said" | head -n 1)"
    fi &
  done
  wait
fi
