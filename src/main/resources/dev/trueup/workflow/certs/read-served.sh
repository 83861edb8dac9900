# shellcheck shell=sh disable=SC2154
# Prints "PORT CERTIFICATE", in base64, for each of $ports that shows one. Exits with 3 if there is no way to ask.
command -v openssl >/dev/null || exit 3
# etcd logs a client that has no certificate.
member=/etc/kubernetes/pki/etcd/peer
for port in $ports; do
  set --
  case $port in 2379 | 2380) [ ! -s "$member.key" ] || set -- -cert "$member.crt" -key "$member.key" ;; esac
  timeout 5 openssl s_client -connect "$address:$port" "$@" </dev/null 2>/dev/null | awk -v port="$port" '
    /^-----END CERTIFICATE/ && !done++ { print port, body }
    inside { body = body $0 }
    /^-----BEGIN CERTIFICATE/ { inside = 1 }' &
done
wait
