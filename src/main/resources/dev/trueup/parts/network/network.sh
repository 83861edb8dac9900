# shellcheck shell=sh
# Routes and firewall rules of the bridge pod network. Run by trueup-network.service, which supplies POD_RANGE and
# NODE_RANGE, each with one range for every address family, between commas.
# Routes of protocol 177 and chains named TRUEUP-* are trueup's; nothing else is touched.
set -eu
routes=$(grep -v '^#' /etc/trueup/routes || true)

# connect IP_VERSION IPTABLES POD_RANGE NODE_RANGE
connect() {
  # Traffic between pods keeps its source address; only what leaves the cluster is masqueraded.
  "$2-restore" -w --noflush <<RULES
*nat
:TRUEUP-MASQUERADE - [0:0]
-A TRUEUP-MASQUERADE -s $4 ! -d $3 -j MASQUERADE
COMMIT
*filter
:TRUEUP-FORWARD - [0:0]
-A TRUEUP-FORWARD -s $3 -j ACCEPT
-A TRUEUP-FORWARD -d $3 -j ACCEPT
COMMIT
RULES
  "$2" -w -t nat -C POSTROUTING -j TRUEUP-MASQUERADE 2>/dev/null || "$2" -w -t nat -A POSTROUTING -j TRUEUP-MASQUERADE
  "$2" -w -C FORWARD -j TRUEUP-FORWARD 2>/dev/null || "$2" -w -A FORWARD -j TRUEUP-FORWARD

  ip "-$1" route show proto 177 | while read -r range _ gateway _; do
    echo "$routes" | grep -qxF "$range $gateway" || ip route del "$range" proto 177
  done
}

for pods in $(echo "$POD_RANGE" | tr , ' '); do
  case $pods in
  *:*) connect 6 ip6tables "$pods" "$(echo "$NODE_RANGE" | tr , '\n' | grep :)" ;;
  *) connect 4 iptables "$pods" "$(echo "$NODE_RANGE" | tr , '\n' | grep -v :)" ;;
  esac
done
echo "$routes" | awk 'NF == 2 { print "route replace", $1, "via", $2, "proto 177" }' | ip -force -batch -
