# shellcheck shell=sh disable=SC2154
# A key keeps its age, by which it is judged whether processes and pods know it.
printf '%s' "$parcel" | base64 -d | while read -r path written content; do
  printf '%s' "$content" | base64 -d | {
    make_ready "$path"
    touch -d "$written" "$ready"
  }
done
place_ready
