# shellcheck shell=sh
# The kubelet makes a new self-signed pair only when both halves are gone.
rm -f /var/lib/kubelet/pki/kubelet.crt /var/lib/kubelet/pki/kubelet.key
