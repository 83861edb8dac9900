# shellcheck shell=sh disable=SC2154
# Functions for changing the add-on $addon, whose pods bear the label $app and belong to $workload.

# While a rollout is open, this holds the objects and the names of the pods from before it. v1 is the format's version.
saved=/var/lib/trueup/v1/addons/$addon

system() { kube --request-timeout 30s -n kube-system "$@"; }

# send LINES: each is "create" or "replace", and an object as JSON. Neighbours with the same verb share a kubectl.
send() {
  printf '%s\n' "$1" |
    awk 'NF { printf "%s%s", ($1 == verb ? "" : "\n" $1), substr($0, length($1) + 1); verb = $1 } END { print "" }' |
    while read -r verb stream; do
      [ -z "$verb" ] || printf '%s\n' "$stream" | system "$verb" --validate=false --field-manager trueup -f - || exit 1
    done
}

delete_pods() {
  # The names are single words.
  # shellcheck disable=SC2086
  [ -z "$1" ] || system delete pod --ignore-not-found --wait=false $1 >/dev/null
}

# pods_but NAMES: "NAME NODE ADDRESS STATE" for the other pods that are not on their way out, oldest first.
# A pod is ready, broken or starting. A kubelet that has only just reached the API reports a passing config error.
pods_but() {
  each='.status.containerStatuses[*]'
  table=$(system get pods -l "k8s-app=$app" --no-headers --sort-by .metadata.creationTimestamp -o "custom-columns=\
A:.metadata.name,B:.spec.nodeName,C:.status.hostIP,D:.metadata.deletionTimestamp,E:$each.ready,\
F:$each.restartCount,G:$each.state.waiting.reason,H:$each.state.terminated.reason") || return 1
  echo "$table" | awk -v known=" $1 " 'NF && $4 == "<none>" && !index(known, " " $1 " ") {
    broken = ($7 ~ /BackOff|Error|InvalidImageName/ && $7 != "CreateContainerConfigError") || ($6 ~ /[1-9]/ && $8 != "<none>")
    print $1, $2, $3, broken ? "broken" : $5 ~ /^(true,?)+$/ ? "ready" : "starting" }'
}

pod_names() { pods_but '' | cut -d ' ' -f 1 | paste -sd ' ' -; }

is_observed() {
  generations=$(system get "$workload" -o 'jsonpath={.metadata.generation} {.status.observedGeneration}') &&
    [ "${generations% *}" = "${generations#* }" ]
}

# save: keeps what an interrupted rollout saved, unless $fallback is known to work.
save() {
  [ "$proven" = true ] || [ ! -s "$saved" ] || return 0
  (
    umask 077
    mkdir -p "${saved%/*}"
    printf '%s\n%s\n' "$(pod_names)" "$fallback" >"$saved.new"
  )
  sync "$saved.new"
  mv -f "$saved.new" "$saved"
}

saved_pods() { head -n 1 "$saved"; }

send_saved() { send "$(tail -n +2 "$saved")" >/dev/null; }

resume() { system patch "$workload" --type json --field-manager trueup -p "$resume" >/dev/null; }

# explain POD: why it does not work, in its own words if it has any.
explain() {
  [ -n "$1" ] || return 0
  if words=$(system logs --all-containers --tail 8 "$1" 2>/dev/null) && [ -n "$words" ]; then
    printf 'last lines of %s:\n%s\n' "$1" "$words"
  else
    echo "events of $1:"
    system events --for "pod/$1" --no-headers | tail -n 4
  fi | cut -c 1-400
}

# undo COMMAND: ends a failed rollout with a command that restores what was saved.
undo() {
  if "$1"; then
    rm -f "$saved"
    echo "the earlier objects of $addon are back, and the rollout is stopped"
  else
    echo "the rollout is stopped, but $addon does not work with its earlier objects either"
  fi
  exit 1
}

# through_kubelet POD: the answer of its health endpoint, for when a firewall or its bind address is in the way.
through_kubelet() (
  forwarding=$(mktemp /run/trueup-forward.XXXXXX)
  # Called by kube, in a process of its own that can then be ended.
  # shellcheck disable=SC2317,SC2329
  kubectl() { exec timeout 15 kubectl "$@"; }
  kube -n kube-system port-forward --address 127.0.0.1 "pod/$1" ":$health_port" >"$forwarding" 2>&1 &
  forwarder=$!
  await 5 test -s "$forwarding" || true
  end=$(awk '/^Forwarding from/ { print $3; exit }' "$forwarding")
  [ -z "$end" ] || ask_health "$end" || true
  kill "$forwarder" 2>/dev/null || true
  rm -f "$forwarding"
)

ask_health() { curl -q -sg --noproxy '*' --connect-timeout 1 --max-time 3 -w ' %{http_code}' "http://$1/livez"; }

# has_synced POD ADDRESS: kube-proxy calls itself healthy before it has written any rule, but then gives no date.
has_synced() {
  [ -n "$health_port" ] || return 0
  case $2 in *:*) set -- "$1" "[$2]" ;; esac
  health=$(ask_health "$2:$health_port") || health=$(through_kubelet "$1")
  case $health in
    *'"0001-01-01'*) return 1 ;;
    *' 200') return 0 ;;
    *) return 1 ;;
  esac
}

# Succeeds once all of $waiting have a working pod, or one has a broken pod. Leaves the rest in $waiting, and the pod
# to blame in $culprit.
daemons_decided() {
  listing=$(pods_but "$replaced") || return 1
  rest=
  for node in $waiting; do
    # The fields are single words.
    # shellcheck disable=SC2046
    set -- $(echo "$listing" | awk -v node="$node" '$2 == node') '' '' '' ''
    if [ "$4" != ready ] || ! has_synced "$1" "$3"; then
      rest="$rest $node"
      culprit=$1
    fi
    [ "$4" != broken ] || { waiting=" $node" && return 0; }
  done
  waiting=$rest
  [ -z "$waiting" ]
}

# replace_daemons PODS NODES
replace_daemons() {
  replaced=$1 waiting=$2 culprit=
  await 60 is_observed && delete_pods "$replaced" || return 1
  await 180 daemons_decided || true
  [ -n "$waiting" ] || return 0
  echo "$addon does not work on$waiting"
  explain "$culprit"
  return 1
}
