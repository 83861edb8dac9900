# shellcheck shell=sh
if command -v openssl >/dev/null; then
  for key in /etc/kubernetes/pki/*.key /etc/kubernetes/pki/etcd/*.key; do
    [ -f "$key" ] || continue
    printf '%s ' "$key"
    openssl pkey -in "$key" -passin pass: -pubout 2>/dev/null || echo -----END
  done | awk '
    /^\// { path = $1; body = "" }
    /-----END/ { printf "reading\tpublic-key %s\t%s\n", path, body }
    !/-----/ { body = body $0 }'
fi
