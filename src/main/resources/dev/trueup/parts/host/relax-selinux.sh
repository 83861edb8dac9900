# shellcheck shell=sh
[ ! -e /etc/selinux/config ] || sed -i 's/^ *SELINUX="\{0,1\}enforcing.*/SELINUX=permissive/I' /etc/selinux/config
setenforce 0
