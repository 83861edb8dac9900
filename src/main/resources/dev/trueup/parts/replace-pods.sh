# shellcheck shell=sh disable=SC2154
# Deletes the pods one by one, each after the add-on is back to the number of ready pods that it had.
ready_pods() {
  kube --request-timeout 15s -n kube-system get pods -l "k8s-app=$app" --no-headers |
    awk '$2 == "1/1" && $3 == "Running" { count++ } END { print count + 0 }'
}
recovered() {
  [ "$(ready_pods)" -ge "$before" ]
}
for pod in $pods; do
  before=$(ready_pods)
  kube -n kube-system delete pod "$pod" --ignore-not-found --timeout 90s
  await 180 recovered || {
    show_pods "$app"
    exit 1
  }
done
