# shellcheck shell=sh disable=SC2154
keep_aside
# A copy that somebody once put here by hand would name keys that are no longer in use.
[ ! -e "$ledger/replaced$keys_file" ] || mv -f "$ledger/replaced$keys_file" "$aside.replaced"
release "$keys_file"
