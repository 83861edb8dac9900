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

# Prints the field managers that own the Node's cordon.
cordon_owners() {
  # shellcheck disable=SC2016
  kube --request-timeout 10s get node "$node" -o \
    'go-template={{range .metadata.managedFields}}{{$name := .manager}}{{with index .fieldsV1 "f:spec"}}{{range $field, $value := .}}{{if eq $field "f:unschedulable"}}{{$name}}{{end}}{{end}}{{end}}{{end}}'
}

# Our annotation outlives a cordon that a person has lifted, and that person may have set their own since.
uncordon() {
  read_cordon || return 1
  [ -n "$ours" ] || return 0
  owners=$(cordon_owners) || return 1
  case $owners in
  '' | trueup) write_cordon null null ;;
  *) write_cordon null true ;;
  esac
}
