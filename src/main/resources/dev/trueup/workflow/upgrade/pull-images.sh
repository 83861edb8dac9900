# shellcheck shell=sh disable=SC2154
# kubeadm pulls through the CRI, with the registries' logins, but only all images at once. So workers try ctr first.
PATH=$kubeadm_folder:$PATH
if [ -n "${kubeadm_work-}" ]; then
  set -- --config "$kubeadm_work/config.yaml"
  [ "$own_etcd" = false ] || set -- --config "$etcd_config"
else
  set -- --image-repository "$repository" --kubernetes-version "$version"
fi
listed=$(kubeadm config images list "$@")
wanted=$(printf '%s\n' "$listed" | grep -E "/($names):" || true)

missing() {
  present=$(ctr -n k8s.io images ls -q)
  for image in $wanted; do
    # containerd spells out a name that has no registry.
    printf '%s\n' "$present" | grep -qxF -e "$image" -e "docker.io/$image" || echo "$image"
  done
}

if [ -z "${kubeadm_work-}" ]; then
  for image in $(missing); do
    ctr -n k8s.io images pull --hosts-dir /etc/containerd/certs.d "$image" >/dev/null 2>&1 || break
  done
fi
[ -z "$(missing)" ] || kubeadm config images pull --cri-socket "$cri_socket" "$@" >/dev/null || true
absent=$(missing)
[ -z "$absent" ] || {
  printf '%s\n' "$absent" | sed 's/^/cannot pull /'
  exit 1
}
