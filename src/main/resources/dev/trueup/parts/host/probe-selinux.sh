# shellcheck shell=sh
[ ! -r /sys/fs/selinux/enforce ] || report selinux-enforce "$(cat /sys/fs/selinux/enforce)"
