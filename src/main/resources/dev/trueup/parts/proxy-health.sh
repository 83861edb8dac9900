# shellcheck shell=sh disable=SC2154
# proxy_is_healthy URL: kube-proxy calls itself healthy before it has written any rule, but then gives no date.
proxy_is_healthy() {
  health=$(curl -q -fs --max-time 3 "$1" 2>/dev/null) || return 1
  case $health in *'"0001-01-01'*) return 1 ;; esac
}
