# shellcheck shell=sh disable=SC2154
# One connection proves kube-proxy's rules, the pod network and CoreDNS. It is tried only where kube-proxy is at work,
# because anywhere else the address would be sent to the default gateway.
set -- /etc/cni/net.d/*
if [ -n "$proxy_url" ] && [ -e "$1" ] && answers "$proxy_url" 2>/dev/null; then
  report dns-service "$(connects "$dns_address" 53 1)"
fi

for link in /etc/systemd/system/multi-user.target.wants/trueup-dns-address@*.service; do
  address=${link##*@}
  [ ! -L "$link" ] || report cache-address "${address%.service}"
done
if [ -e "$address_unit" ]; then
  ip -o address show dev lo | awk '{ sub(/\/.*/, "", $4); print $4 }' | report_lines loopback-address
  # A pod keeps the name server that it was born with.
  timeout 20 grep -sH -D skip -E '^nameserver (169\.254\.|f[cd])' /proc/[0-9]*/root/etc/resolv.conf |
    while read -r place server; do
      [ "$server" = "$pod_server" ] || grep -soE 'pod[0-9a-f_-]{32,36}' "${place%%/root/*}/cgroup" |
        awk -v server="$server" 'NR == 1 { gsub(/_/, "-"); print server, substr($0, 4) }'
    done | sort -u | while read -r server uid; do
    set -- /var/log/pods/*_"$uid"
    pod=${1##*/}
    report "asks-$server" "$(echo "${pod%_*}" | tr _ /)"
  done
fi
