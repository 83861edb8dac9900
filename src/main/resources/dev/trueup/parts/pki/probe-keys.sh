# shellcheck shell=sh
if command -v openssl >/dev/null; then
  for key in /etc/kubernetes/pki/*.key /etc/kubernetes/pki/etcd/*.key; do
    [ -f "$key" ] || continue
    echo "key: $key"
    openssl pkey -in "$key" -passin pass: -pubout 2>/dev/null || true
  done | awk '
    $1 == "key:" { path = $2; body = ""; next }
    /^-----END/ { printf "reading\tpublic-key %s\t%s\n", path, body }
    !/^-----/ { body = body $0 }'
fi
