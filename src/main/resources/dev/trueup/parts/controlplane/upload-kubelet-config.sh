# shellcheck shell=sh disable=SC2154
phase upload-config kubelet
# kubeadm drops settings that are zero and respells others, which would look like a difference for ever.
printf '%s' "$kubelet_patch" >"$kubeadm_work/patch.json"
kube --request-timeout 30s -n kube-system patch configmap kubelet-config --type merge --field-manager trueup \
  --patch-file "$kubeadm_work/patch.json"
