# shellcheck shell=sh disable=SC2154
static_pods | {
  while read -r name pid; do
    for wanted in $pods; do
      if [ "$name" = "$wanted" ]; then
        { static_pod_answers "$name" "$pid" && report healthy "$name"; } &
      fi
    done
  done
  wait
}
