# shellcheck shell=sh disable=SC2154
if command -v ip >/dev/null; then
  ip -4 route show | awk '
    $2 == "via" && $1 != "default" { printf "reading\troute\t%s %s\n", $1, $3 }
    $2 == "via" && / proto 177/ { printf "reading\town-route\t%s %s\n", $1, $3 }
    $2 == "dev" && $1 != "default" { printf "reading\ton-link\t%s\n", $1 }'
  device=$(ip -o -4 addr show to "$node_address/32" | awk '{ print $2; exit }')
  [ -z "$device" ] || ip -o link show dev "$device" | sed -n 's/.* mtu \([0-9]*\) .*/\1/p' | report_lines mtu
fi
# Asking iptables can load modules, so a host that has never had these rules is not asked.
if [ -e /etc/trueup/network.env ]; then
  node_range=$(sed -n 's/^NODE_RANGE=//p' /etc/trueup/network.env)
  if iptables -w -t nat -C POSTROUTING -j TRUEUP-MASQUERADE &&
    iptables -w -t nat -C TRUEUP-MASQUERADE -s "$node_range" ! -d "$pod_range" -j MASQUERADE &&
    iptables -w -C FORWARD -j TRUEUP-FORWARD &&
    iptables -w -C TRUEUP-FORWARD -s "$pod_range" -j ACCEPT &&
    iptables -w -C TRUEUP-FORWARD -d "$pod_range" -j ACCEPT; then
    report pod-rules present
  fi 2>/dev/null
fi
