# shellcheck shell=sh
phase upload-config kubeadm
