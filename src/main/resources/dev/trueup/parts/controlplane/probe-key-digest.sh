# shellcheck shell=sh disable=SC2154
# Tells whether two hosts' keys of the same name are the same keys.
[ ! -s "$known_keys" ] || report encryption-digest "$(sha256sum <"$known_keys" | cut -c 1-16)"
