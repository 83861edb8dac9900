# shellcheck shell=sh disable=SC2154
# Evicts in short attempts. Between them it looks whether the node has died, or a budget can never give way.
is_not_ready() {
  ready=$(kube --request-timeout 10s get node "$node" --ignore-not-found -o \
    'jsonpath={.status.conditions[?(@.type=="Ready")].status}') && [ "$ready" != True ]
}

# A Node stays Ready for most of a minute after its machine has died.
kubelet_answers() {
  kube --request-timeout 5s get --raw "/api/v1/nodes/$node/proxy/healthz" >/dev/null 2>&1
}

evict() {
  said=$(kube --request-timeout 30s drain "$node" --ignore-daemonsets --delete-emptydir-data --force --timeout 8s "$@" 2>&1)
}

# Prints "NAMESPACE/BUDGET POD HEALTHY EXPECTED" for each budget that held a pod back in the last attempt.
blocking_budgets() {
  refused=$(printf '%s\n' "$said" |
    sed -n 's|^error when evicting pods/"\([^"]*\)" -n "\([^"]*\)" .*disruption budget.*|\2 \1|p' | sort -u)
  for namespace in $(printf '%s\n' "$refused" | cut -d ' ' -f 1 | uniq); do
    exhausted_budgets -n "$namespace" | while read -r _ budget healthy expected; do
      for pod in $(guarded_pods "$namespace" "$budget" | cut -d ' ' -f 1); do
        ! printf '%s\n' "$refused" | grep -qxF "$namespace $pod" || echo "$namespace/$budget $pod $healthy $expected"
      done
    done
  done
}

# No waiting helps where a budget allows nothing although all of its pods are healthy, or a pod has two budgets.
is_stuck() {
  case $said in *'more than one PodDisruptionBudget'*) return 0 ;; esac
  [ -n "$(blocking_budgets | hopeless)" ]
}

# ready_dns_pods FIELD_SELECTOR
ready_dns_pods() {
  kube --request-timeout 10s -n kube-system get pods -l k8s-app=kube-dns --field-selector "$1" --no-headers 2>/dev/null |
    awk '{ split($2, count, "/") } count[1] == count[2] && $3 == "Running" { print $1 }'
}

dns_runs_elsewhere() {
  [ -n "$(ready_dns_pods "spec.nodeName!=$node")" ]
}

# CoreDNS has no budget, and its pods often share the first node. Then one moves ahead of the others.
spare_dns() {
  ! dns_runs_elsewhere || return 0
  second=$(ready_dns_pods "spec.nodeName=$node" | sed -n 2p)
  [ -n "$second" ] && [ "$(kube --request-timeout 10s get nodes -o name | wc -l)" -gt 1 ] || return 0
  printf '{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}}' "$second" |
    kube --request-timeout 10s create --raw "/api/v1/namespaces/kube-system/pods/$second/eviction" -f - >/dev/null &&
    await 30 dns_runs_elsewhere
}

has_ended() {
  if is_not_ready; then
    # Its pods already count as unavailable, and nobody may be there to end them.
    evict --skip-wait-for-delete-timeout 1 || true
    drained=true
  elif evict; then
    drained=true
  elif is_stuck && kubelet_answers; then
    # Twice, since a budget's numbers lag behind an eviction.
    stuck=$((stuck + 1))
    [ "$stuck" -ge 2 ]
  else
    stuck=0
    return 1
  fi
}

drained=false
stuck=0
said=
await 60 cordon
spare_dns || true
await "$patience" has_ended || echo "$node was not drained within $patience s"
if [ "$drained" = false ]; then
  blocking_budgets | awk '{ printf "the disruption budget %s does not let the pod %s go (%s of its %s pods are healthy)\n", $1, $2, $3, $4 }' |
    grep . || printf '%s\n' "$said" | grep -v '^evicting pod' | tail -n 8 | cut -c 1-400
  await 60 uncordon >/dev/null
  echo "the cordon of $node is as it was before"
  exit 1
fi
