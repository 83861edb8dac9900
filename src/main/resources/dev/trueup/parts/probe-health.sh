# shellcheck shell=sh disable=SC2154
# Each line of $health_checks is a name and a URL, in which {address} is the host's.
echo "$health_checks" | {
  while read -r name url; do
    case $url in *'{address}'*) url=${url%%'{address}'*}$node_address${url#*'{address}'} ;; esac
    { answers "$url" 2>/dev/null && report healthy "$name"; } &
  done
  wait
}
