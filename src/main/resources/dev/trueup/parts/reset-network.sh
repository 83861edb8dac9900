# shellcheck shell=sh disable=SC2154
# drop_our_chains BACKEND: those of Kubernetes and trueup.
drop_our_chains() {
  rules=$("$1-save" 2>/dev/null) || return 0
  ours='KUBE|TRUEUP'
  # Other container tools share the port mapping chains, which are theirs too while any mapping is left.
  case $rules in *CNI-DN-*) ;; *) ours="$ours|CNI-HOSTPORT" ;; esac
  drop_chains "$1" "$rules" "[a-z]+:($ours)-.*"
}

reset_network() {
  # kube-proxy picks a backend by itself. The legacy one is asked only if it is in use, since asking loads it.
  for family in iptables ip6tables; do
    drop_our_chains "$family"
    drop_our_chains "$family-nft"
  done
  if grep -qs . /proc/net/ip_tables_names; then drop_our_chains iptables-legacy; fi
  if grep -qs . /proc/net/ip6_tables_names; then drop_our_chains ip6tables-legacy; fi
  if command -v nft >/dev/null; then
    nft delete table ip kube-proxy 2>/dev/null || true
    nft delete table ip6 kube-proxy 2>/dev/null || true
  fi
  if command -v ip >/dev/null; then
    for range in $pod_ranges; do
      case $range in
      *:*) [ ! -d /proc/sys/net/ipv6 ] || ip -6 route flush root "$range" proto 177 ;;
      *) ip -4 route flush root "$range" proto 177 ;;
      esac
    done
    for device in trueup0 kube-ipvs0; do ip link del "$device" 2>/dev/null || true; done
  fi
  rm -rf /run/cni/trueup
  if grep -qs ' # trueup$' /etc/hosts; then
    hosts=$(grep -v ' # trueup$' /etc/hosts || true)
    sed -i '/ # trueup$/d' /etc/hosts 2>/dev/null || printf '%s\n' "$hosts" >/etc/hosts
  fi
}
