# shellcheck shell=sh disable=SC2154
kube --request-timeout 30s get --raw /metrics | grep '^apiserver_requested_deprecated_apis{' || true
