# shellcheck shell=sh disable=SC2154
show_container "$name"
