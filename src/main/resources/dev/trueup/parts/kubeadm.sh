# shellcheck shell=sh disable=SC2154
kubeadm_work=$(mktemp -d /run/trueup-kubeadm.XXXXXX)
trap 'rm -rf "$kubeadm_work"' EXIT
printf '%s' "$kubeadm_config" >"$kubeadm_work/config.yaml"
# kubeadm makes a member's manifest and certificates only from a configuration in which etcd is local.
etcd_config=$kubeadm_work/etcd-config
printf '%s' "${kubeadm_etcd_config:-$kubeadm_config}" >"$etcd_config"
# The configuration names the patches' folder by a relative path.
cd "$kubeadm_work" || exit
mkdir patches
printf '%s\n' "$kubeadm_patches" | while read -r patch_file patch_text; do
  [ -z "$patch_file" ] || printf '%s' "$patch_text" >"patches/$patch_file"
done

# Where the CA's certificate is but not its key, kubeadm would take it for an external CA, which signs nothing here.
without_keyless_ca() {
  if [ -f /etc/kubernetes/pki/ca.crt ] && [ ! -e /etc/kubernetes/pki/ca.key ]; then
    unshare --mount --propagation private sh -c 'mount --bind /dev/null /etc/kubernetes/pki/ca.crt && exec "$@"' - "$@"
  else
    "$@"
  fi
}

# phase ARGS: one phase of kubeadm init, with the wanted configuration.
phase() {
  case $1 in
  certs | etcd) without_keyless_ca kubeadm init phase "$@" --config "$etcd_config" ;;
  control-plane) without_keyless_ca kubeadm init phase "$@" --config "$kubeadm_work/config.yaml" ;;
  *) kubeadm init phase "$@" --config "$kubeadm_work/config.yaml" ;;
  esac
}

# print_addon NAME: its objects as YAML. Where kubeadm cannot print them, they are the indented lines of a dry run.
print_addon() {
  if [ "$prints_addons" = true ]; then
    printed=$(phase addon "$1" --print-manifest)
    # With patches about, kubeadm logs among the objects, and forgets the line break after the first separator.
    printf '%s\n' "$printed" | awk 'sub(/^---apiVersion/, "apiVersion") { print "---" } !/^\[patches\]/'
  else
    export KUBEADM_INIT_DRYRUN_DIR="$kubeadm_work"
    dry_run=$(phase addon "$1" --dry-run)
    printf '%s\n' "$dry_run" | awk '/^\[dryrun\] Attached object/ { print "---" } sub(/^\t/, "")'
  fi
}
