# shellcheck shell=sh disable=SC2154
replace_daemons "$doomed" "$nodes"
