# shellcheck shell=sh disable=SC2154
# Writes text_N to path_N under umask_N for each N below $writes, and removes the paths in $removals.
index=0
while [ "$index" -lt "$writes" ]; do
  eval "put \"\$path_$index\" \"\$text_$index\" \"\$umask_$index\""
  index=$((index + 1))
done
printf '%s\n' "$removals" | while IFS= read -r path; do
  [ -z "$path" ] || release "$path"
done
