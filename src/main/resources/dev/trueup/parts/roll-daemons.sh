# shellcheck shell=sh disable=SC2154
# One batch of a DaemonSet's rollout. The first has $updates and a $fallback.
restore() {
  send_saved || return 1
  newer=$(pods_but "$(saved_pods)") || return 1
  # The earlier configuration may have its health endpoint elsewhere.
  # shellcheck disable=SC2034
  health_port=
  for pair in $(echo "$newer" | awk 'NF { print $1 "," $2 }' | tac); do
    replace_daemons "${pair%,*}" "${pair#*,}" || return 1
  done
  resume
}

[ -z "$fallback" ] || save
{ send "$updates" && replace_daemons "$doomed" "$nodes"; } || undo restore
if [ "$last" = true ]; then
  resume
  rm -f "$saved"
fi
