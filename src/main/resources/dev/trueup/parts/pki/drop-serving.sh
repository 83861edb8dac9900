# shellcheck shell=sh
rm -f /var/lib/kubelet/pki/kubelet-server-*.pem
