# shellcheck shell=sh disable=SC2154
# has_rules IPTABLES POD_RANGE NODE_RANGE
has_rules() {
  "$1" -w -t nat -C POSTROUTING -j TRUEUP-MASQUERADE &&
    "$1" -w -t nat -C TRUEUP-MASQUERADE -s "$3" ! -d "$2" -j MASQUERADE &&
    "$1" -w -C FORWARD -j TRUEUP-FORWARD &&
    "$1" -w -C TRUEUP-FORWARD -s "$2" -j ACCEPT &&
    "$1" -w -C TRUEUP-FORWARD -d "$2" -j ACCEPT
}

for pods in $pod_ranges; do
  case $pods in
  *:*) version=6 tables=ip6tables of_family=: ;;
  *) version=4 tables=iptables of_family='\.' ;;
  esac
  if command -v ip >/dev/null; then
    ip "-$version" route show | awk '
      $2 == "via" && $1 != "default" { printf "reading\troute\t%s %s\n", $1, $3 }
      $2 == "via" && / proto 177/ { printf "reading\town-route\t%s %s\n", $1, $3 }
      $2 == "dev" && $1 != "default" { printf "reading\ton-link\t%s\n", $1 }'
  fi
  # Asking iptables can load modules, so a host that has never had these rules is not asked.
  if [ -e /etc/trueup/network.env ]; then
    node_range=$(sed -n 's/^NODE_RANGE=//p' /etc/trueup/network.env | tr , '\n' | grep "$of_family" || true)
    if has_rules "$tables" "$pods" "$node_range" >/dev/null 2>&1; then report pod-rules "$pods"; fi
  fi
done
if command -v ip >/dev/null; then
  device=$(ip -o addr show to "$node_address" | awk '{ print $2; exit }')
  [ -z "$device" ] || ip -o link show dev "$device" | sed -n 's/.* mtu \([0-9]*\) .*/\1/p' | report_lines mtu
fi
