# shellcheck shell=sh disable=SC2154
kubeadm_work=$(mktemp -d /run/trueup-kubeadm.XXXXXX)
trap 'rm -rf "$kubeadm_work"' EXIT
printf '%s' "$kubeadm_config" >"$kubeadm_work/config.yaml"

# phase ARGS: one phase of kubeadm init, with the wanted configuration.
phase() {
  kubeadm init phase "$@" --config "$kubeadm_work/config.yaml"
}
