# shellcheck shell=sh disable=SC2154
if [ -n "$health_url" ] && proxy_is_healthy "$health_url"; then report healthy kube-proxy; fi

left=$(rules_left "$mode")
if [ -n "$left" ]; then
  echo "$left" | report_lines proxy-rules
  if proxy_runs; then report proxy-process yes; fi
  if has_ipvs_device && has_virtual_servers && ! command -v ipvsadm >/dev/null; then report proxy-lacks ipvsadm; fi
fi

# Read from the kernel's lists, since a bare host may have no modprobe yet.
lists=/lib/modules/$(uname -r)
for module in $modules; do
  if [ -d "/sys/module/$module" ] || grep -qs "/$module\\.ko" "$lists/modules.builtin"; then
    continue
  elif grep -qs "^[^:]*/$module\\.ko" "$lists/modules.dep"; then
    report ipvs-unloaded "$module"
  elif [ -e "$lists/modules.dep" ] || [ ! -e /proc/net/ip_vs ]; then
    report ipvs-unavailable "$module"
  fi
done
