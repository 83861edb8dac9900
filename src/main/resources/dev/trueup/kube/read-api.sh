# shellcheck shell=sh disable=SC2154
# Prints the watched objects, the nodes, the add-ons' pods and trueup's tokens, each part ended by a line of "=".
command -v kubectl >/dev/null || {
  echo "kubectl is not installed" >&2
  exit 1
}
work=$(mktemp -d /run/trueup-read.XXXXXX)
trap 'rm -rf "$work"' EXIT
kube_cache=$work/cache
export kube_cache

# Asking first spares a dead server kubectl's retries, and one that is still starting a half-true answer.
if command -v curl >/dev/null; then
  code=$(curl -q -sSk --max-time 5 -o "$work/ready" -w '%{http_code}' "https://$api_address:6443/readyz")
  [ "$code" != 500 ] || {
    echo "the API server is not ready: $(sed -n 's/^\[-\]\([^ ]*\).*/\1/p' "$work/ready" | paste -sd ' ' -)" >&2
    exit 1
  }
fi

printf '%s\n' "$objects" | kube --request-timeout 15s get -f - --ignore-not-found --show-managed-fields -o json >"$work/objects" &
objects_job=$!
kube --request-timeout 15s get nodes -o json >"$work/nodes" &
nodes_job=$!
kube --request-timeout 15s -n kube-system get pods -l 'k8s-app in (kube-proxy,kube-dns,trueup-dns-cache)' -o json >"$work/pods" &
pods_job=$!
join_tokens "$token_description" >"$work/tokens"
wait "$objects_job"
wait "$nodes_job"
wait "$pods_job"
for part in objects nodes pods tokens; do
  cat "$work/$part"
  printf '\n=\n'
done
