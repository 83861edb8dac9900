# shellcheck shell=sh disable=SC2154
export TRUEUP_CLUSTER TRUEUP_HOST TRUEUP_ADDRESS
sh -c "$command"
