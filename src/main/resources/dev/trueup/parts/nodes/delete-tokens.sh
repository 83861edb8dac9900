# shellcheck shell=sh disable=SC2154
secrets=$(join_tokens "$description")
for secret in $secrets; do
  kube --request-timeout 30s -n kube-system delete secret "$secret" --ignore-not-found --wait=false
done
