# shellcheck shell=sh disable=SC2154
missing() {
  report missing-module "$1"
  ! command -v modprobe >/dev/null || modprobe -nq "$1" || report unavailable-module "$1"
}
grep -qw overlay /proc/filesystems || missing overlay
[ -d /proc/sys/net/bridge ] || missing br_netfilter
for key in $sysctls; do
  knob=/proc/sys/$(echo "$key" | tr . /)
  if [ -e "$knob" ] && [ "$(cat "$knob")" != 1 ]; then
    if [ -w "$knob" ]; then report sysctl-off "$key"; else report sysctl-stuck "$key"; fi
  fi
done
[ ! -e /proc/swaps ] || awk 'NR > 1 { print $1 }' /proc/swaps | report_lines swap
[ ! -e /etc/hosts ] ||
  awk -v name="$endpoint_name" '{ sub(/#.*/, ""); for (i = 2; i <= NF; i++) if ($i == name) print $1 }' /etc/hosts |
  report_lines endpoint-address
{ grep -hs ' # trueup$' /var/lib/kubelet/pods/*/etc-hosts || true; } | sort -u | sed 's/ # trueup$//' | report_lines pod-hosts-line
