# shellcheck shell=sh disable=SC2154
# Takes the snapshot from standard input.
umask 077
mkdir -p /var/lib/etcd
rm -rf "$staged" "$staged.db"
need_room $((size * 2 / 1024))
trap 'rm -f "$staged.part"' EXIT
cat >"$staged.part"
actual=$(sha256sum <"$staged.part")
[ "${actual%% *}" = "$sha256" ] || {
  echo "the snapshot arrived with SHA-256 ${actual%% *} instead of $sha256" >&2
  exit 1
}
mv "$staged.part" "$staged.db"
