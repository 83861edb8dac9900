# shellcheck shell=sh disable=SC2154
# Prints the keys for another control plane.
[ -s "$known_keys" ]
base64 <"$known_keys" | tr -d '\n'
