# shellcheck shell=sh disable=SC2154
show_static_pod "$name"
