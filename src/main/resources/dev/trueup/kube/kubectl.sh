# shellcheck shell=sh disable=SC2154
# kube ARGS: kubectl against this host's API server. It needs neither the endpoint's name nor, with
# super-admin.conf, any RBAC object, so it works while those are being repaired.
kube() {
  credentials=/etc/kubernetes/super-admin.conf
  [ -s "$credentials" ] || credentials=/etc/kubernetes/admin.conf
  kubectl --kubeconfig "$credentials" --server "https://$api_address:6443" --tls-server-name kubernetes \
    --cache-dir "${kube_cache:-/run/trueup/kubectl-cache}" "$@"
}

# join_tokens DESCRIPTION: the names of the bootstrap token Secrets that bear it.
join_tokens() {
  kube --request-timeout 15s -n kube-system get secrets --field-selector type=bootstrap.kubernetes.io/token -o \
    "go-template={{range .items}}{{if .data.description}}{{if eq (base64decode .data.description) \"$1\"}}{{println .metadata.name}}{{end}}{{end}}{{end}}"
}

delete_join_tokens() {
  token_secrets=$(join_tokens "$1")
  # The names are single words.
  # shellcheck disable=SC2086
  [ -z "$token_secrets" ] ||
    kube --request-timeout 30s -n kube-system delete secret --ignore-not-found --wait=false $token_secrets
}
