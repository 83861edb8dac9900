# shellcheck shell=sh disable=SC2154
# One connection proves kube-proxy's rules, the pod network and CoreDNS. It is tried only where kube-proxy is at work,
# because anywhere else the address would be sent to the default gateway.
set -- /etc/cni/net.d/*
if [ -e "$1" ] && answers http://127.0.0.1:10256/healthz 2>/dev/null; then
  report dns-service "$(connects "$dns_address" 53 1)"
fi
