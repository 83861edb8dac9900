# shellcheck shell=sh disable=SC2154
mkdir -p "$intents"
for intent in $noted; do : >"$intent"; done
for intent in $dropped; do rm -f "$intent"; done
rmdir "$intents" 2>/dev/null || true
sync -f /var/lib/trueup
