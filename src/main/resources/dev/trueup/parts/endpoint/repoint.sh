# shellcheck shell=sh disable=SC2154
# Gives each of $kubeconfigs the server $endpoint, and leaves the rest of it as it is.

# A kubelet that is older than the record is restarted. It comes first, in case the power is cut.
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
# Again, for a kubelet that started in between.
[ -z "$record" ] || touch "$record"
