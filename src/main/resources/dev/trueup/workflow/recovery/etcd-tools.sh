# shellcheck shell=sh disable=SC2154,SC2034
image_root=/run/trueup/etcd-image

# mount_tools: puts the image's programs into $tools. They then run inside this step, and end with it.
mount_tools() {
  [ -n "$image" ] || image=$(kubeadm config images list --config "$etcd_config" | grep '/etcd:')
  ctr -n k8s.io images ls -q | grep -qxF "$image" || kubeadm config images pull --config "$etcd_config" >&2
  snapshotter=$(containerd config dump | sed -n "s/^ *snapshotter = [\"']\([a-z].*\)[\"']$/\1/p" | head -n 1)
  unmount_tools
  mkdir -p "$image_root"
  ctr -n k8s.io images mount --snapshotter "${snapshotter:=overlayfs}" "$image" "$image_root" >/dev/null
  tools=$image_root/usr/local/bin
}

unmount_tools() {
  ctr -n k8s.io images unmount --rm --snapshotter "${snapshotter:-overlayfs}" "$image_root" >/dev/null 2>&1 || true
  rmdir "$image_root" 2>/dev/null || true
}
