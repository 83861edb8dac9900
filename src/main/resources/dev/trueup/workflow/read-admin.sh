# shellcheck shell=sh
cat /etc/kubernetes/admin.conf
