# shellcheck shell=sh disable=SC2154
# Has the API server store every object of $resource afresh, until etcd itself shows that each begins with $prefix or,
# without one, that none is encrypted.
server_flag() {
  static_pod_flag "$(static_pod_pid kube-apiserver)" "$1"
}

etcd_range() {
  curl -q -fsSg --max-time 60 --cacert "$(server_flag etcd-cafile)" --cert "$(server_flag etcd-certfile)" \
    --key "$(server_flag etcd-keyfile)" "$etcd/v3/kv/range" \
    -d "{\"key\": \"$1\", \"range_end\": \"$(printf '/registry/%s0' "$resource" | base64)\", \"limit\": 100}"
}

# Prints how many of a page's values are stored as wanted. Their first 57 bytes are 76 characters of base64.
count_rewritten() {
  pattern=^$(printf '%s' "${prefix:-k8s:enc:}" | od -An -v -tx1 -w57)
  invert=
  [ -n "$prefix" ] || invert=-v
  grep -o '"value":"[^"]*' | cut -c 10-85 | base64 -d | od -An -v -tx1 -w57 | grep -c ${invert:+"$invert"} "$pattern" || true
}

all_rewritten() {
  from=$(printf '/registry/%s/' "$resource" | base64)
  while :; do
    page=$(etcd_range "$from") || return 1
    page=$(printf '%s' "$page" | tr -d ' \n')
    case $page in '{"header":'*) ;; *) return 1 ;; esac
    [ "$(printf '%s' "$page" | count_rewritten)" = "$(printf '%s' "$page" | grep -o '"key":' | wc -l)" ] || return 1
    case $page in *'"more":true'*) ;; *) return 0 ;; esac
    from=$(printf '%s' "$page" | grep -o '"key":"[^"]*' | tail -n 1 | cut -c 8-)
  done
}

servers=$(server_flag etcd-servers | tr , ' ')
for etcd in $servers $servers $servers; do
  # An empty patch changes no field and meets no conflict. An object may be deleted meanwhile, so errors are left to etcd to judge.
  said=$({ kube get "$resource" -A -o json | kube patch -f - --type merge --patch '{}' >/dev/null; } 2>&1) || true
  ! all_rewritten || exit 0
done
echo "not all $resource could be rewritten, so no key is dropped"
printf '%s\n' "$said" | tail -n 5 | cut -c 1-400
exit 1
