# shellcheck shell=sh disable=SC2154
kubeadm config validate --config "$kubeadm_work/config.yaml"
phase preflight --ignore-preflight-errors "$ignored"
