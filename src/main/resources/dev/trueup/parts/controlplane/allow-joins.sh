# shellcheck shell=sh
phase bootstrap-token --skip-token-print
