# shellcheck shell=sh disable=SC2154
# Writes the objects, and follows the rollout that the Deployment's controller makes of them.
is_rolled_out() {
  counts=$(system get "$workload" -o "jsonpath={.metadata.generation}={.status.observedGeneration} \
{.spec.replicas}={.status.replicas} {.spec.replicas}={.status.updatedReplicas} \
{.spec.replicas}={.status.availableReplicas}") || return 1
  for count in $counts; do
    [ "${count%=*}" = "${count#*=}" ] || return 1
  done
}

# A pod that was broken already says nothing about the new objects.
decided() {
  listing=$(pods_but "$earlier") || return 1
  culprit=$(echo "$listing" | awk '$4 == "broken" { print $1; exit }')
  [ -z "$culprit" ] || return 0
  is_rolled_out
}

follow() {
  culprit=
  if await 180 decided && [ -z "$culprit" ]; then return 0; fi
  echo "the new pods of $addon do not work"
  explain "${culprit:-$(pods_but "$earlier" | awk '$4 != "ready" { print $1; exit }')}"
  return 1
}

restore() {
  earlier=$(pod_names)
  send_saved && follow
}

save
earlier=$(pod_names)
{ send "$updates" && follow; } || undo restore
resume
rm -f "$saved"
