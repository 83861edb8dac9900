# shellcheck shell=sh disable=SC2154
# The keys are in the API server's file or, if that is lost, in its last healthy copy.
known_keys=$keys_file
[ -s "$known_keys" ] || known_keys=$saved_keys_file
[ -s "$known_keys" ] || known_keys=/dev/null

# Older backups of etcd need the keys that a stage drops, so none is ever deleted.
keep_aside() {
  aside=/etc/kubernetes/trueup-discarded/$(date -u +%Y%m%dT%H%M%SZ)$keys_file
  (umask 077 && mkdir -p "${aside%/*}" && cat "$known_keys" >"$aside")
  sync "$aside"
}
