# shellcheck shell=sh disable=SC2154
# Without curl there is no telling until the packages are installed.
command -v curl >/dev/null || exit 0
if [ -n "$ca_bundle" ]; then
  # The check comes before the change that puts these into the trust store.
  CURL_CA_BUNDLE=$(mktemp /run/trueup-trust.XXXXXX)
  trap 'rm -f "$CURL_CA_BUNDLE"' EXIT
  { cat "$live_bundle" 2>/dev/null || true; printf '\n%s' "$ca_bundle"; } >"$CURL_CA_BUNDLE"
  export CURL_CA_BUNDLE
fi
download --head -o /dev/null --url "$url" || {
  echo "at $url" >&2
  exit 1
}
wanted_digest >/dev/null
