# shellcheck shell=sh disable=SC2154
# Prints what containerd makes of a configuration; nothing if it is not installed yet, or calls that invalid.
draft=$(mktemp /run/trueup-containerd.XXXXXX)
trap 'rm -f "$draft"' EXIT
printf '%s' "$settings" >"$draft"
"$program" --config "$draft" config dump || true
