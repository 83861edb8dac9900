# shellcheck shell=sh
# Ends the sandboxes that are on the bridge; the kubelet makes new ones, with addresses from the new range.
host_network=$(readlink /proc/1/ns/net)
ip link del trueup0
ctr -n k8s.io tasks ls | while read -r task pid _; do
  if grep -qsx pause "/proc/$pid/comm" && [ "$(readlink "/proc/$pid/ns/net")" != "$host_network" ]; then
    ctr -n k8s.io tasks kill -s KILL "$task"
  fi
done
