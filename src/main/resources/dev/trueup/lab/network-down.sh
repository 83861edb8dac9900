# shellcheck shell=sh
# Ends what runs in the lab's network namespace, and removes it.
[ -e "$NETNS" ] || exit 0
for _ in $(seq 200); do
  left=$(ip netns pids "${NETNS##*/}" 2>/dev/null | grep -vx -e $$ -e $PPID) || break
  for pid in $left; do kill -9 "$pid" 2>/dev/null || true; done
  sleep 0.05
done
ip netns delete "${NETNS##*/}"
