# shellcheck shell=sh
# admin.conf has no rights without this binding.
kube --request-timeout 30s create clusterrolebinding kubeadm:cluster-admins --clusterrole cluster-admin \
  --group kubeadm:cluster-admins --field-manager trueup
