# shellcheck shell=sh disable=SC2154
# Reports the devices for which the kernel itself takes router advertisements, or was told to by an earlier run.
{
  ! command -v ip >/dev/null ||
    ip -6 route show | awk '/ proto ra / || / proto kernel .* expires / { for (i = 1; i < NF; i++) if ($i == "dev") print $(i + 1) }'
  [ ! -f "$sysctl_file" ] || sed -n 's/^net\.ipv6\.conf\.\([^.]*\)\.accept_ra = 2$/\1/p' "$sysctl_file" | tr / .
} | sort -u | while read -r device; do
  accepts=$(cat "/proc/sys/net/ipv6/conf/$device/accept_ra" 2>/dev/null) || continue
  [ "$accepts" = 0 ] || report advertised "$device"
  [ "$accepts" != 1 ] || report advertised-unless-forwarding "$device"
done
[ -d /proc/sys/net/ipv6 ] || report no-ipv6 yes
# This only looks at the table; it sends nothing.
if command -v ip >/dev/null && ! ip -6 route get "$service_address" >/dev/null 2>&1; then
  report no-service-route yes
fi
