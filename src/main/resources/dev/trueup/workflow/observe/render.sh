# shellcheck shell=sh disable=SC2154
# Has kubeadm render the static pods and add-ons into a scratch folder, and prints each after a line "=== NAME".
[ "$(kubeadm version -o short 2>/dev/null)" = "$version" ] || exit 3
export KUBEADM_INIT_DRYRUN_DIR="$kubeadm_work"
kubeadm config validate --config "$kubeadm_work/config.yaml" >/dev/null 2>"$kubeadm_work/rejection" || {
  grep -v '^To see the stack trace' "$kubeadm_work/rejection" | tail -n 3 >&2
  exit 4
}
phase control-plane all --dry-run >/dev/null &
control_plane=$!
phase etcd local --dry-run >/dev/null &
etcd=$!
print_addon coredns >"$kubeadm_work/coredns.yaml" &
dns=$!
if [ "$proxy" = true ]; then
  print_addon kube-proxy >"$kubeadm_work/kube-proxy.yaml"
fi
wait "$control_plane"
wait "$etcd"
wait "$dns"
find "$kubeadm_work" -name '*.yaml' ! -name config.yaml | while read -r file; do
  name=${file##*/}
  printf '\n=== %s\n' "${name%.yaml}"
  cat "$file"
done
