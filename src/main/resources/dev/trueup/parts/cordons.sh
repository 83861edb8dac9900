# shellcheck shell=sh disable=SC2154
# Sets $version, $unschedulable and $ours from the Node, or nothing if it is gone.
read_cordon() {
  cordon_state=$(kube --request-timeout 10s get node "$node" --ignore-not-found -o \
    "go-template={{.metadata.resourceVersion}}:{{if .spec.unschedulable}}yes{{end}}:{{range \$key, \$value := .metadata.annotations}}{{if eq \$key \"$our_cordon\"}}yes{{end}}{{end}}") ||
    return 1
  version=${cordon_state%%:*}
  ours=${cordon_state##*:}
  unschedulable=${cordon_state#*:}
  unschedulable=${unschedulable%:*}
}

# write_cordon ANNOTATION UNSCHEDULABLE: with the version, the API refuses if anybody has written since it was read.
write_cordon() {
  kube --request-timeout 10s patch node "$node" --type merge --field-manager trueup --patch \
    "{\"metadata\": {\"resourceVersion\": \"$version\", \"annotations\": {\"$our_cordon\": $1}}, \"spec\": {\"unschedulable\": $2}}"
}

cordon() {
  read_cordon || return 1
  [ -z "$version" ] || [ -n "$unschedulable" ] || write_cordon '"1"' true
}

uncordon() {
  read_cordon || return 1
  [ -z "$ours" ] || write_cordon null null
}
