# shellcheck shell=sh disable=SC2154
# /run is emptied by a boot. The delay lets this step end first.
: >/run/trueup-rebooting
systemd-run --quiet --collect --on-active=1 --timer-property=AccuracySec=100ms systemctl reboot
