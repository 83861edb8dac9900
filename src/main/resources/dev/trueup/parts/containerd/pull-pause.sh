# shellcheck shell=sh disable=SC2154
# kubeadm is the one program on a host that pulls through the CRI. It cannot be asked for a single image, and may fail
# at one that comes later and is not needed here.
present() { ctr -n k8s.io images ls -q | grep -qxF "$image"; }
present ||
  kubeadm config images pull --cri-socket "$cri_socket" --image-repository "$repository" --kubernetes-version "$version" ||
  present
