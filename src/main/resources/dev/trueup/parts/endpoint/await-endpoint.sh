# shellcheck shell=sh disable=SC2154
# Waits until $endpoint is ready under this cluster's CA; with $server, until that one API server is under its name.
is_ready() {
  ask_endpoint ${server:+--connect-to "::$server"}
  [ "$state" = ready ]
}
await "$patience" is_ready || {
  echo "${server:-the API} does not answer as $endpoint from $host_name: ${complaint:-this host has no CA to judge it by}"
  exit 1
}
