# shellcheck shell=sh disable=SC2154
# Prints "PATH TIME CONTENT" for each of $files, all as one line of base64.
parcel=$(
  for path in $files; do
    content=$(base64 -w 0 "$path") || exit
    printf '%s @%s %s\n' "$path" "$(stat -L -c %Y "$path")" "$content"
  done
)
printf '%s\n' "$parcel" | base64 -w 0
