# shellcheck shell=sh disable=SC2154
# Puts each "CONTENT PATH" of $files in place, the content being base64, and sets aside what was there.
umask 077
# An undone restart must not bring back keys that do not fit the restored data.
for record in "$ledger"/healthy/kube-apiserver*; do set_aside "$record"; done
[ -z "$stale_keys" ] || set_aside "$stale_keys"
printf '%s\n' "$files" | while read -r content path; do
  (umask 022 && mkdir -p "${path%/*}")
  new=${path%/*}/.trueup-new-${path##*/}.tmp
  printf '%s' "$content" | base64 -d >"$new"
  if [ -f "$path" ] && [ "$(sha256sum <"$path")" = "$(sha256sum <"$new")" ]; then
    rm "$new"
    continue
  fi
  case $path in *.crt) chmod 644 "$new" ;; esac
  set_aside "$path"
  case $path in /etc/kubernetes/trueup/*) claim "$path" ;; esac
  mv "$new" "$path"
done
sync -f /etc/kubernetes
