# shellcheck shell=sh disable=SC2154
send "$updates"
delete_pods "$doomed"
rm -f "$saved"
