# shellcheck shell=sh disable=SC2154
# Disabled before it is stopped, and its unit file last, so that whatever is left after a power cut is seen again.
systemctl --quiet disable "$unit" 2>/dev/null || true
systemctl stop "$unit" || ! systemctl --quiet is-active "$unit" || exit 1
systemctl reset-failed "$unit" 2>/dev/null || true
for file in $files; do release "$file"; done
systemctl daemon-reload
