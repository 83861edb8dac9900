# shellcheck shell=sh
# Readies the host for the kubelet. Run by trueup-host.service, which supplies HOSTS_LINE and SWAP_OFF.
set -eu

grep -qw overlay /proc/filesystems || modprobe overlay
[ -d /proc/sys/net/bridge ] || modprobe br_netfilter

# A knob that is already right is not written, since it may be read-only.
grep -v '^#' /etc/sysctl.d/99-trueup.conf | while read -r key _ value; do
  knob=/proc/sys/$(echo "$key" | tr ./ /.)
  # A device that is not there yet gets its settings from udev.
  case $key in *.accept_ra) [ -e "$knob" ] || continue ;; esac
  [ "$(cat "$knob")" = "$value" ] || echo "$value" >"$knob"
done

if [ "$SWAP_OFF" = true ] && grep -qs '^/' /proc/swaps; then
  swapoff -a
fi

[ -e /etc/hosts ] || : >/etc/hosts
new=/etc/.trueup-hosts
cp -aL /etc/hosts "$new"
awk -v line="$HOSTS_LINE" -v name="${HOSTS_LINE#* }" '
  / # trueup$/ { next }
  name != "" && $1 !~ /^#/ {
    for (i = 2; i <= NF; i++) if ($i == name) { if (NF == 2) next; $i = "" }
  }
  { print }
  END { if (line != "") print line " # trueup" }' /etc/hosts >"$new"
if [ "$(cat "$new")" != "$(cat /etc/hosts)" ]; then
  sync "$new"
  # A bind-mounted /etc/hosts cannot be renamed over.
  mv -f "$new" /etc/hosts 2>/dev/null || cat "$new" >/etc/hosts
fi
rm -f "$new"
