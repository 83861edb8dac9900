# shellcheck shell=sh disable=SC2154
# Makes systemd know the unit's files and start it at boot; restarts it if asked to.
case $(systemctl is-enabled "$unit" 2>/dev/null) in
  masked*) systemctl --quiet --no-reload unmask "$unit" && systemctl --quiet --no-reload --runtime unmask "$unit" ;;
esac
systemctl --quiet --no-reload enable "$unit"
systemctl daemon-reload
if [ "$restart" = true ]; then
  systemctl reset-failed "$unit" 2>/dev/null || true
  systemctl restart "$unit" || {
    show_unit "$unit"
    exit 1
  }
fi
