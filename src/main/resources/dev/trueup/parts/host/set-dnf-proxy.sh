# shellcheck shell=sh disable=SC2154
set_dnf_proxy "$url"
