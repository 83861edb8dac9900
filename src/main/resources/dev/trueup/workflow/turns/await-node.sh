# shellcheck shell=sh disable=SC2154
reports() {
  said=$(kube --request-timeout 10s get node "$node" -o \
    'jsonpath={.status.nodeInfo.kubeletVersion} {range .status.conditions[?(@.type=="Ready")]}{.status} {.message}{end}' 2>&1) || return 1
  case $said in
    "$version True "*) ;;
    "$version False container runtime network not ready"*) [ "$has_network" = false ] ;;
    *) return 1 ;;
  esac
}

daemons_are_ready() {
  pods=$(kube --request-timeout 10s get pods --all-namespaces --field-selector "spec.nodeName=$node" -o \
    'jsonpath={range .items[*]}{.metadata.ownerReferences[*].kind} {.status.conditions[?(@.type=="Ready")].status}{"\n"}{end}') &&
    ! printf '%s\n' "$pods" | grep '^DaemonSet ' | grep -qv ' True$'
}

await "$patience" reports || {
  echo "the Node is not Ready with $version; it says: $said"
  exit 1
}
# One that was broken before must not hold up every node for good.
await 30 daemons_are_ready || echo "going on although a DaemonSet's pod is not ready"
