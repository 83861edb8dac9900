# shellcheck shell=sh
# Called with "-conf FILE". conda-forge's CoreDNS is older than the "disable" lines of kubeadm's Corefile.
grep -v '^[[:space:]]*disable[[:space:]]' "$2" >/dev/shm/compatible.conf
exec coredns -conf /dev/shm/compatible.conf
