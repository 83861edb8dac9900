# shellcheck shell=sh disable=SC2154
# Prints why the pod is invalid. Any other complaint, such as an admission webhook's, does not bind a static pod.
kube_cache=$(mktemp -d /run/trueup-read.XXXXXX)
trap 'rm -rf "$kube_cache"' EXIT
said=$(printf '%s' "$manifest" | kube --request-timeout 15s create --dry-run=server --validate=false -f - 2>&1) ||
  case $said in *' is invalid'*) printf '%s\n' "$said" | cut -c 1-400 ;; esac
