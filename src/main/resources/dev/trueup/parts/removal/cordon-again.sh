# shellcheck shell=sh disable=SC2154
await 60 kube --request-timeout 10s cordon "$node"
