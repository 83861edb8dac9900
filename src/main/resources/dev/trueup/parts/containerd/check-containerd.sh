# shellcheck shell=sh disable=SC2154
check_began=$(date +%s)

serves() {
  case $(cri_status) in
    ok) return 0 ;;
    # The plugin is never tried again, so there is nothing to wait for before the way back.
    error) [ "$restorable" = false ] || systemctl stop containerd ;;
  esac
  return 1
}

# Not simply the last lines: containerd also logs its whole configuration, logins included.
explain() {
  journalctl --sync 2>/dev/null || true
  journalctl --no-pager --quiet -o cat --since "@$check_began" -u containerd |
    grep -E 'level=(error|fatal)|^(containerd|panic): |failed to load plugin|Failed (at|to|with) ' | grep -vE 'devmapper|plugin dependency' |
    sed 's/^time="[^"]*" //' | awk '!seen[$0]++' | head -n 8 | cut -c 1-600
}
