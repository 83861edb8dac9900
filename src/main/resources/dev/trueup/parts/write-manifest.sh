# shellcheck shell=sh disable=SC2154
if [ -n "$phase" ]; then
  # A phase is named by two words.
  # shellcheck disable=SC2086
  phase $phase >/dev/null
  sync "$manifest"
fi
