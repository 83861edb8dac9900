# shellcheck shell=sh disable=SC2154
# The stable name is in no DNS, so it is asked only where /etc/hosts has it.
if command -v curl >/dev/null && { [ "$named" = true ] || grep -qs ' # trueup$' /etc/hosts; }; then
  ask_endpoint
  report endpoint-state "$state"
  report endpoint-complaint "$complaint"
  report endpoint-peer "$peer"
fi
if [ -n "$virtual_ip" ] && ! grep -qsF " $virtual_ip/" "$vip_config"; then
  case $(connects "$virtual_ip" 6443 1) in open | refused) report vip-answers yes ;; esac
fi
