# shellcheck shell=sh disable=SC2154
# Names the places that give a unit its proxy, without their contents.
systemctl show -p FragmentPath,DropInPaths,EnvironmentFiles --value "$unit" | tr ' ' '\n' | while read -r file; do
  if [ -f "$file" ] && grep -qiE '^[^#]*https_proxy=' "$file"; then echo "set in $file"; fi
done
if systemctl show-environment | grep -qi '^https_proxy='; then echo "set for all units: see systemctl show-environment"; fi
