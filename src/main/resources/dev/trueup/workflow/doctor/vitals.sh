# shellcheck shell=sh disable=SC2154
# Prints lines that each start with their kind. It writes nothing, so it works on a full disk.
for folder in /var/lib/etcd /var/lib/containerd /var/lib/kubelet /var/log/pods /var/log /etc/kubernetes /run; do
  [ ! -d "$folder" ] || echo "disk $folder $(stat -f -c '%S %b %a %c %d' "$folder/") $(stat -c %m "$folder/")"
done

grep -slx kube-proxy /proc/[0-9]*/comm | head -n 1 | while read -r comm; do
  tr '\0\n' '\n ' <"${comm%comm}environ" | grep -iE '^(https?|no)_proxy=' | sed 's/^/kube-proxy-env /'
done

if [ -n "$etcd_url" ]; then
  ask_etcd() { curl -q -sgk --noproxy '*' --max-time 5 --url "$etcd_url/$1" || true; }
  echo "etcd-health $(ask_etcd health | tr -d '\n')"
  ask_etcd metrics | grep -E '^etcd_(mvcc_db_total_size|server_quota_backend)' | sed 's/^/etcd-metric /'
fi

echo "$peers" | {
  while read -r address port; do
    [ -n "$port" ] || continue
    { echo "port $address $port $(connects "$address" "$port" 4)"; } &
  done
  wait
}
