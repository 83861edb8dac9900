# shellcheck shell=sh disable=SC2154
await "$patience" answers "https://$balancer/readyz" || {
  echo "the balancer at $balancer reaches no API server that is ready, so the API's name is left as it is"
  show_unit "$unit"
  exit 1
}
