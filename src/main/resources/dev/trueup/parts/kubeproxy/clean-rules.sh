# shellcheck shell=sh disable=SC2154
# Removes the rules that a kube-proxy in $mode has no use for, and the jumps to them.

# drop_proxy_chains BACKEND PATTERN
drop_proxy_chains() {
  rules=$("$1-save" 2>/dev/null) || return 0
  doomed=$2
  # Some network plugins have kube-proxy's chains do their masquerading.
  if [ "$mode" = disabled ] && ! echo "$rules" | grep -v '^-A KUBE-' | grep -q -- '-j KUBE-MARK-MASQ'; then
    doomed="$doomed|nat:KUBE-(MARK-MASQ|POSTROUTING)"
  fi
  drop_chains "$1" "$rules" "$doomed"
}

# kube-proxy's virtual servers are those on its device's addresses and on its node ports. An address that another
# device has too is another proxy's by now.
drop_virtual_servers() {
  {
    ip -o addr show | awk '{ sub(/\/.*/, "", $4); print ($2 == "kube-ipvs0" ? "own" : "other"), $4 }'
    ! command -v ipset >/dev/null ||
      ipset save | awk '$1 == "add" && $2 ~ /^KUBE-(6-)?NODE-PORT-(TCP|UDP)$/ { print "port", $3 }'
    ipvsadm -S -n
  } | awk '
    $1 != "-A" { seen[$1, $2] = 1; next }
    { address = port = $3; sub(/:[0-9]+$/, "", address); gsub(/[][]/, "", address); sub(/.*:/, "", port) }
    (("own", address) in seen && !(("other", address) in seen)) || ("port", port) in seen { print "-D", $2, $3 }' |
    ipvsadm -R
}

# The device goes last, since it is what the next run judges by.
drop_ipvs() {
  has_ipvs_device || return 0
  if has_virtual_servers; then drop_virtual_servers; fi
  if command -v ipset >/dev/null; then
    ipset list -n | grep -E '^KUBE-(6-)?(CLUSTER-IP|EXTERNAL-IP|HEALTH-CHECK|IPVS-IPS|LOAD-BALANCER|LOOP-BACK|NODE-PORT)' |
      while read -r set; do ipset destroy "$set" || true; done
  fi
  ip link del kube-ipvs0
}

proxy_ended() { ! proxy_runs; }

# The old rules route the node's Services until the new mode has its own.
not_switched() {
  echo "kube-proxy does not run in $mode mode here yet; apply without --limit"
  exit 1
}

case $mode in
  iptables)
    chains | grep -qxE "$iptables_chains" || not_switched
    unwanted=$ipvs_chains
    ;;
  ipvs)
    has_ipvs_device || not_switched
    unwanted=$iptables_chains
    ;;
  *)
    unwanted="$iptables_chains|$ipvs_chains|$shared_chains"
    await 30 proxy_ended || {
      echo "a kube-proxy still runs here, so the rules are its own"
      exit 0
    }
    for family in $(nft_families); do nft delete table "$family" kube-proxy; done
    ;;
esac
for backend in $(backends); do drop_proxy_chains "$backend" "$unwanted"; done
[ "$mode" = ipvs ] || drop_ipvs
