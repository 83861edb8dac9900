# shellcheck shell=sh
! serves 2>/dev/null || report healthy kubelet
