# shellcheck shell=sh disable=SC2154
# Gives each of $kubeconfigs the server $endpoint, and leaves the rest of it as it is.

# First, so that no kubelet can have an old server in memory without being older than the record.
[ -z "$record" ] || put "$record" "$record_text" 022
for path in $kubeconfigs; do
  [ -f "$path" ] || continue
  path=$(readlink -f "$path")
  new=${path%/*}/.trueup-new-${path##*/}.tmp
  cp -p "$path" "$new"
  sed -E "s#(server[\"']?: *[\"']?)https://[^\"', }]*#\\1https://$endpoint#" "$path" >"$new"
  sync "$new"
  mv -f "$new" "$path"
done
