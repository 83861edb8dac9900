# shellcheck shell=sh disable=SC2154
print_addon "$addon"
