# shellcheck shell=sh disable=SC2154
# hopeless: of lines that end in a budget's healthy and expected pods, those where no waiting can help.
hopeless() {
  awk '$(NF - 1) > 0 && $(NF - 1) >= $NF'
}

# exhausted_budgets KUBECTL_SCOPE...: "NAMESPACE BUDGET HEALTHY EXPECTED" for each that allows no disruption now.
exhausted_budgets() {
  kube --request-timeout 10s get poddisruptionbudgets "$@" -o \
    'jsonpath={range .items[?(@.status.disruptionsAllowed==0)]}{.metadata.namespace} {.metadata.name} {.status.currentHealthy} {.status.expectedPods}{"\n"}{end}'
}

# guarded_pods NAMESPACE BUDGET: "POD NODE" for each of its pods that a drain would evict.
guarded_pods() {
  selector=$(kube --request-timeout 10s -n "$1" describe poddisruptionbudget "$2" | sed -n 's/^Selector: *//p')
  case $selector in
    '<unset>' | '') return 0 ;;
    '<none>') selector= ;;
  esac
  kube --request-timeout 10s -n "$1" get pods --selector "$selector" -o \
    'jsonpath={range .items[*]}{.metadata.name} {.spec.nodeName} {.metadata.ownerReferences[*].kind}{"\n"}{end}' |
    awk '$3 != "DaemonSet" && $3 != "Node" { print $1, $2 }'
}
