# shellcheck shell=sh disable=SC2154
# The names are single words.
# shellcheck disable=SC2086
system delete --ignore-not-found --wait=false $objects
rm -f "$saved"

pods_ended() {
  # shellcheck disable=SC2086
  left=$(system get pods --ignore-not-found -o name $doomed) && [ -z "$left" ]
}
[ -z "$doomed" ] || await 120 pods_ended || {
  echo "the pods of $addon do not end"
  show_pods "$app"
  exit 1
}
