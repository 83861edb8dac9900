# shellcheck shell=sh disable=SC2154
if [ -n "$text" ]; then put "$path" "$text" 022; else release "$path"; fi
sync -f "${path%/*}"
