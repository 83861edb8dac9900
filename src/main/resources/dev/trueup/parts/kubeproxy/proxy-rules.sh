# shellcheck shell=sh
# What kube-proxy leaves on a host. Its chains are named one by one, as TABLE:CHAIN, since the kubelet, kube-router and
# others have KUBE-* chains too.
iptables_chains='[a-z]+:KUBE-(PROXY-CANARY|NODEPORTS|EXTERNAL-SERVICES)|filter:KUBE-SERVICES|nat:KUBE-(SVC|SVL|EXT|FW|XLB|SEP)-[A-Z0-9]+'
ipvs_chains='[a-z]+:KUBE-(NODE-PORT|LOAD-BALANCER|SOURCE-RANGES-FIREWALL|IPVS-FILTER|IPVS-OUT-FILTER)'
shared_chains='nat:KUBE-SERVICES|filter:KUBE-(FORWARD|PROXY-FIREWALL)'

# kube-proxy picks a backend by itself. The legacy one is asked only if it is in use, since asking loads it.
backends() {
  for family in ip ip6; do
    if command -v "${family}tables-nft-save" >/dev/null; then
      echo "${family}tables-nft"
    elif command -v "${family}tables-save" >/dev/null; then
      echo "${family}tables"
    fi
    if grep -qs . "/proc/net/${family}_tables_names" && command -v "${family}tables-legacy-save" >/dev/null; then
      echo "${family}tables-legacy"
    fi
  done
}

chains() {
  for backend in $(backends); do
    "$backend-save" 2>/dev/null | awk '/^\*/ { table = substr($0, 2) } /^:KUBE-/ { print table $1 }'
  done
}

has_ipvs_device() { grep -q '^ *kube-ipvs0:' /proc/net/dev; }

nft_families() {
  ! command -v nft >/dev/null || nft list tables 2>/dev/null | awk '$3 == "kube-proxy" { print $2 }'
}

# rules_left MODE: the kinds of rules on this host that a kube-proxy in that mode neither uses nor removes.
rules_left() {
  case $1 in
    iptables) ! has_ipvs_device || echo ipvs ;;
    ipvs) ! chains | grep -qxE "$iptables_chains" || echo iptables ;;
    disabled)
      found=$(chains)
      if has_ipvs_device || echo "$found" | grep -qxE "$ipvs_chains"; then
        echo ipvs
      elif echo "$found" | grep -qxE "$iptables_chains|$shared_chains"; then
        echo iptables
      fi
      [ -z "$(nft_families)" ] || echo nftables
      ;;
  esac
}

has_virtual_servers() { grep -qsE '^(TCP|UDP|SCTP) ' /proc/net/ip_vs; }

proxy_runs() { grep -qsx kube-proxy /proc/[0-9]*/comm; }
