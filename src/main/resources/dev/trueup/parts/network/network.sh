# shellcheck shell=sh
# Routes and firewall rules of the bridge pod network. Run by trueup-network.service, which supplies POD_RANGE and
# NODE_RANGE. Routes of protocol 177 and chains named TRUEUP-* are trueup's; nothing else is touched.
set -eu
routes=$(grep -v '^#' /etc/trueup/routes || true)

# Traffic between pods keeps its source address; only what leaves the cluster is masqueraded.
iptables-restore -w --noflush <<RULES
*nat
:TRUEUP-MASQUERADE - [0:0]
-A TRUEUP-MASQUERADE -s $NODE_RANGE ! -d $POD_RANGE -j MASQUERADE
COMMIT
*filter
:TRUEUP-FORWARD - [0:0]
-A TRUEUP-FORWARD -s $POD_RANGE -j ACCEPT
-A TRUEUP-FORWARD -d $POD_RANGE -j ACCEPT
COMMIT
RULES
iptables -w -t nat -C POSTROUTING -j TRUEUP-MASQUERADE 2>/dev/null || iptables -w -t nat -A POSTROUTING -j TRUEUP-MASQUERADE
iptables -w -C FORWARD -j TRUEUP-FORWARD 2>/dev/null || iptables -w -A FORWARD -j TRUEUP-FORWARD

ip -4 route show proto 177 | while read -r range _ gateway _; do
  echo "$routes" | grep -qxF "$range $gateway" || ip route del "$range" proto 177
done
echo "$routes" | awk 'NF == 2 { print "route replace", $1, "via", $2, "proto 177" }' | ip -force -batch -
