# shellcheck shell=sh disable=SC2154
# Without curl there is no telling until the packages are installed.
command -v curl >/dev/null || exit 0
download --head -o /dev/null --url "$url" || {
  echo "at $url" >&2
  exit 1
}
wanted_digest >/dev/null
