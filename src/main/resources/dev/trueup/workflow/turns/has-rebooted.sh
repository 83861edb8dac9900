# shellcheck shell=sh disable=SC2154
[ ! -e /run/trueup-rebooting ] && [ ! -e /run/nologin ]
