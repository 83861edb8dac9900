# shellcheck shell=sh disable=SC2154
keep_aside
release "$keys_file"
