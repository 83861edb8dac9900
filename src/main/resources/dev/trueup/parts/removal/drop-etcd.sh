# shellcheck shell=sh disable=SC2154
[ -z "$unneeded_keys" ] || rm -rf "$unneeded_keys"
