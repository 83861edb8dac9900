# shellcheck shell=sh disable=SC2154
delete_join_tokens "$description"
