# shellcheck shell=sh disable=SC2154
# Even an empty folder would keep _default from applying to its registry.
printf '%s\n' "$removals" | while IFS= read -r path; do
  [ -z "$path" ] || rmdir "${path%/*}" 2>/dev/null || true
done
