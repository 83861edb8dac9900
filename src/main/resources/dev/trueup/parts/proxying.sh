# shellcheck shell=sh disable=SC2154
# Hands the proxy to the programs that the script runs, through the environment, since arguments are public.
for proxy_variable in $proxy_variables; do export "${proxy_variable?}"; done
