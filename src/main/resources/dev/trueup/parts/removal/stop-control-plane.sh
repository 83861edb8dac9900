# shellcheck shell=sh disable=SC2154
systemctl stop trueup-vip 2>/dev/null || true
for component in kube-controller-manager kube-scheduler kube-apiserver; do
  rm -f "/etc/kubernetes/manifests/$component.yaml"
  [ ! -d /etc/kubernetes/manifests ] || sync /etc/kubernetes/manifests
  # The kubelet would end it too, but may be down.
  stop_process "$component"
done
