# shellcheck shell=sh disable=SC2154
# Creates $objects, waits until no pod is in $busy_phases without a complaint, and prints them and the warnings.
system() { kube --request-timeout 20s -n kube-system "$@"; }

settled() {
  states=$(system get pods -l "$selector" -o \
    'jsonpath={range .items[*]}{.status.phase}:{.status.containerStatuses[0].state.waiting.reason}{"\n"}{end}') &&
    ! echo "$states" | grep -qxE "($busy_phases):(ContainerCreating)?"
}

printf '%s\n' "$objects" | system create --validate=false --field-manager trueup -f - >/dev/null
await "$patience" settled || true
system get pods,services -l "$selector" -o json
system get events --field-selector type=Warning,involvedObject.kind=Pod -o json
