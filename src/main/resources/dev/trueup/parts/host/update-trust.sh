# shellcheck shell=sh disable=SC2154
rebuild_trust_store
if [ "$(trusted | wc -l)" -ne "$(printf '%s\n' "$certificates" | grep -c .)" ]; then
  echo "$live_bundle was rebuilt without a certificate of os.caBundle; the system takes only those of CAs that it has not blocked"
  exit 1
fi
# Last, so that a process which is younger than the record has seen the new store.
[ -z "$record" ] || put "$record" "$record_text" 022
