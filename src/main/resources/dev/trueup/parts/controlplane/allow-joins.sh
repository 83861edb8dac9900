# shellcheck shell=sh disable=SC2154
phase bootstrap-token --skip-token-print
# The phase insists on making a token, which nobody needs.
delete_join_tokens "$token_description"
