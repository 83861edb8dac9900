# shellcheck shell=sh disable=SC2154
# Deletes a pod, and waits until its add-on is back to the number of ready pods that it had.
ready_pods() {
  listing=$(kube --request-timeout 15s -n kube-system get pods -l "k8s-app=$app" --no-headers) || return 1
  echo "$listing" | awk '$2 == "1/1" && $3 == "Running" { count++ } END { print count + 0 }'
}
recovered() {
  now=$(ready_pods) && [ "$now" -ge "$before" ]
}
before=$(ready_pods)
kube -n kube-system delete pod "$pod" --ignore-not-found --timeout 90s
await 180 recovered || {
  show_pods "$app"
  exit 1
}
