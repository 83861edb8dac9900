# shellcheck shell=sh disable=SC2154
# Stops static pods in an order in which no request fails. No file changes, so the kubelet's next start brings them back.
systemctl stop kubelet
for component in $components; do stop_process "$component"; done
