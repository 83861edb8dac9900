# shellcheck shell=sh disable=SC2154
# Merges $entries into the ConfigMap, which exists only while it has any.
in_system() {
  kube --request-timeout 10s -n kube-system "$@"
}

edit_record() {
  in_system get configmap "$record" >/dev/null 2>&1 || in_system create configmap "$record" || return 1
  left=$(in_system patch configmap "$record" --type merge --patch "{\"data\": $entries}" -o 'jsonpath={.data}') || return 1
  [ -n "$left" ] || in_system delete configmap "$record" --ignore-not-found
}

# Two hosts may be cleaned at once.
exec 8>/run/trueup/uncleaned
flock 8
await 60 edit_record
