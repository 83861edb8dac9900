# shellcheck shell=sh disable=SC2154
download() {
  curl -q -fsSL --globoff --connect-timeout 10 --speed-limit 1 --speed-time 60 "$@"
}

# wanted_digest: the pinned one, or else the published one, which stands alone or beside the file's name.
wanted_digest() {
  [ -z "$sha256" ] || {
    echo "$sha256"
    return
  }
  download --url "$checksum_url" | tr -d '\r' | awk -v name="$file_name" '
    length($1) == 64 && $1 ~ /^[0-9a-fA-F]+$/ {
      sub(/^.*[*\/]/, "", $2)
      if (NF == 1 || $2 == name) { print tolower($1); found = 1; exit }
    }
    END { exit !found }' || {
    echo "no checksum of $file_name at $checksum_url" >&2
    return 1
  }
}
