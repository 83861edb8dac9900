# shellcheck shell=sh disable=SC2154
# A pod on the host's network has a copy of /etc/hosts from when its container started. The copy is mounted into the
# container, so it is written in place.
for copy in /var/lib/kubelet/pods/*/etc-hosts; do
  grep -qs ' # trueup$' "$copy" || continue
  text=$(awk -v line="$line" '/ # trueup$/ { if (line == "") next; $0 = line " # trueup" } { print }' "$copy") || continue
  printf '%s\n' "$text" >"$copy" || [ ! -e "$copy" ]
done
