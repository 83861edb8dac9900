# shellcheck shell=sh disable=SC2154
# Has kubeadm render the static pods and add-ons into a scratch folder, and prints each after a line "=== NAME".
[ -z "$kubeadm_folder" ] || PATH=$kubeadm_folder:$PATH
[ "$(kubeadm version -o short 2>/dev/null)" = "$version" ] || exit 3
export KUBEADM_INIT_DRYRUN_DIR="$kubeadm_work"
exec 3>&2 2>"$kubeadm_work/complaints"

reject() {
  grep -vE '^(To see the stack trace|W[0-9]{4} )' "$kubeadm_work/complaints" | tail -n 3 >&3
  exit 4
}

kubeadm config validate --config "$kubeadm_work/config.yaml" >/dev/null || reject
# The kubelet itself would pass over a field that it does not know.
printf '%s\n' "$kubelet_variants" | while IFS= read -r variant; do
  [ -n "$variant" ] || continue
  printf '%s%s\n' "$without_kubelet" "$variant" >"$kubeadm_work/variant"
  kubeadm config validate --config "$kubeadm_work/variant" >/dev/null || reject
done
jobs=
if [ "$control_plane" = true ]; then
  phase control-plane all --dry-run >/dev/null &
  jobs=$!
fi
if [ "$etcd" = true ]; then
  phase etcd local --dry-run >/dev/null &
  jobs="$jobs $!"
fi
if [ "$dns" = true ]; then
  print_addon coredns >"$kubeadm_work/coredns.yaml" &
  jobs="$jobs $!"
fi
if [ "$proxy" = true ]; then
  print_addon kube-proxy >"$kubeadm_work/kube-proxy.yaml" &
  jobs="$jobs $!"
fi
for job in $jobs; do
  if ! wait "$job"; then
    # A patch that does not apply shows only here.
    ! grep -qi patch "$kubeadm_work/complaints" || reject
    tail -n 3 "$kubeadm_work/complaints" >&3
    exit 1
  fi
done
find "$kubeadm_work" -name '*.yaml' ! -name config.yaml | while read -r file; do
  name=${file##*/}
  printf '\n=== %s\n' "${name%.yaml}"
  cat "$file"
done
