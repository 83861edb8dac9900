# shellcheck shell=sh
# Holds a pod's namespaces. With an argument it exits, as kubeadm's check before an upgrade expects.
[ $# -eq 0 ] || exit 0
trap 'exit 0' INT TERM
while :; do
  sleep 1000d &
  wait
done
