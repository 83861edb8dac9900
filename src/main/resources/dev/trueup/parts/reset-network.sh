# shellcheck shell=sh disable=SC2154
# drop_chains COMMAND: removes the chains of Kubernetes and trueup, and the jumps to them, and no other rule.
drop_chains() {
  command -v "$1-save" >/dev/null || return 0
  rules=$("$1-save" 2>/dev/null) || return 0
  ours='KUBE-|TRUEUP-'
  # Other container tools share the port mapping chains, which are theirs too while any mapping is left.
  case $rules in *CNI-DN-*) ;; *) ours="$ours|CNI-HOSTPORT-" ;; esac
  echo "$rules" | grep -qE "^:($ours)" || return 0
  echo "$rules" | awk -v ours="^($ours)" '
    /^\*/ { table = $0; flush = ""; jumps = ""; drop = "" }
    /^:/ && substr($1, 2) ~ ours { flush = flush $1 " - [0:0]\n"; drop = drop "-X " substr($1, 2) "\n" }
    /^-A / && $2 !~ ours {
      for (i = 3; i < NF; i++) if (($i == "-j" || $i == "-g") && $(i + 1) ~ ours) { jumps = jumps "-D" substr($0, 3) "\n"; break }
    }
    $0 == "COMMIT" && flush != "" { printf "%s\n%s%s%sCOMMIT\n", table, flush, jumps, drop }' |
    "$1-restore" -w --noflush
}

reset_network() {
  # kube-proxy picks a backend by itself. The legacy one is asked only if it is in use, since asking loads it.
  for family in iptables ip6tables; do
    drop_chains "$family"
    drop_chains "$family-nft"
  done
  if grep -qs . /proc/net/ip_tables_names; then drop_chains iptables-legacy; fi
  if grep -qs . /proc/net/ip6_tables_names; then drop_chains ip6tables-legacy; fi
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
