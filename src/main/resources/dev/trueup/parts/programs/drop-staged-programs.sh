# shellcheck shell=sh disable=SC2154
for file in $files; do release "$file"; done
rm -rf "$root"
