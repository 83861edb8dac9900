# shellcheck shell=sh disable=SC2154
# Only a head start: the kubelet pulls whatever is missing, with credentials that ctr does not have.
for image in $images; do
  ctr -n k8s.io images pull --hosts-dir /etc/containerd/certs.d "$image" >/dev/null || echo "left to the kubelet: $image"
done
