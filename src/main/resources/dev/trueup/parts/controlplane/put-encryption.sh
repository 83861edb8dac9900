# shellcheck shell=sh disable=SC2154
# Writes the configuration whose lines "RESOURCE PROVIDER..." are in $stage. A key that it lacks is made here.
# With $shared_keys, which are another control plane's, there are no others.
providers=$(if [ -n "${shared_keys-}" ]; then printf '%s' "$shared_keys" | base64 -d; else cat "$known_keys"; fi |
  grep '^  - [a-z]*: {keys' || true)

# find_provider KIND:NAME: sets $found to its line.
find_provider() {
  found='  - identity: {}'
  [ "$1" != identity ] || return 0
  start="  - ${1%%:*}: {keys: [{name: \"${1#*:}\", secret: \""
  found=$(printf '%s\n' "$providers" | grep -m 1 -F -- "$start") && return
  [ -z "${shared_keys-}" ]
  key=$(head -c 32 /dev/urandom | base64)
  [ "${#key}" -eq 44 ]
  found="$start$key\"}]}"
  providers="$providers
$found"
}

keys_text=$(
  echo '# Managed by trueup (format 1). It holds the only keys to the data in etcd: back it up, and do not edit it.'
  printf '%s\n' 'apiVersion: apiserver.config.k8s.io/v1' 'kind: EncryptionConfiguration' 'resources:'
  echo "$stage" | while read -r resource wanted; do
    printf '%s\n' "- resources: [$resource]" '  providers:'
    for provider in $wanted; do
      find_provider "$provider"
      printf '%s\n' "$found"
    done
  done
)
[ "$known_keys" = /dev/null ] || keep_aside
put "$keys_file" "$keys_text
" 077
sync "${keys_file%/*}"
