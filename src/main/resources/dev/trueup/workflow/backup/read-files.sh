# shellcheck shell=sh disable=SC2154
# Prints "CONTENT PATH", the content in base64, for each of $paths that exists.
printf '%s\n' "$paths" | while IFS= read -r path; do
  [ -s "$path" ] || continue
  content=$(base64 -w 0 <"$path")
  printf '%s %s\n' "$content" "$path"
done
