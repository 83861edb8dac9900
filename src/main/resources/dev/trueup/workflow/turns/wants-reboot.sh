# shellcheck shell=sh disable=SC2154
# Prints "yes" if the system asks for a reboot: Debian's and Ubuntu's way, Flatcar's, and that of RHEL's family.
if [ -e /run/reboot-required ]; then
  echo yes
elif command -v update_engine_client >/dev/null; then
  ! update_engine_client -status 2>/dev/null | grep -q UPDATED_NEED_REBOOT || echo yes
elif command -v dnf >/dev/null; then
  said=$(dnf needs-restarting -r 2>&1) || case $said in
    *'Reboot is required'*) echo yes ;;
    *) echo "$said" >&2 && exit 1 ;;
  esac
fi
