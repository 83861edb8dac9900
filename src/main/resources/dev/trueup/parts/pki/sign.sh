# shellcheck shell=sh disable=SC2154
printf '%s' "$content" | base64 -d | openssl dgst -sha256 -sign "$key" | base64
