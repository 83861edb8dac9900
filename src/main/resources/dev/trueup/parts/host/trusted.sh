# shellcheck shell=sh disable=SC2154
# trusted: names those of $certificates, which are lines of a name and base64, that are in the live bundle.
trusted() {
  [ ! -f "$live_bundle" ] || printf '%s\n' "$certificates" | awk '
    NR == FNR { names[$2] = $1; next }
    /^-----BEGIN/ { body = ""; next }
    /^-----END/ { if (body in names) { print names[body]; delete names[body] }; next }
    { sub(/\r$/, ""); body = body $0 }' - "$live_bundle"
}
