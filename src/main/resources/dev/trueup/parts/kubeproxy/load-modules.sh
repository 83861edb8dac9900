# shellcheck shell=sh disable=SC2154
for module in $modules; do modprobe "$module"; done
