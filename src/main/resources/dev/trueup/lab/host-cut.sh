# shellcheck shell=sh
# Kills every process of a host at once, and clears what it held. Safe at any stage of a boot that was itself killed.
runc --root "$RUNC_ROOT" delete --force "$ID" 2>/dev/null || true

# runc forgets a container whose creation was cut short. The first pattern is cgroup v2, the second v1.
for group in "/sys/fs/cgroup/$ID" /sys/fs/cgroup/*/"$ID"; do
  tries=0
  while [ -d "$group" ] && ! find "$group" -depth -type d -exec rmdir {} + 2>/dev/null; do
    # A process of another PID namespace is listed as 0, which to kill would mean this whole process group.
    grep -rhvx --include=cgroup.procs 0 "$group" | while read -r pid; do kill -9 "$pid" 2>/dev/null || true; done
    if [ $((tries += 1)) -gt 600 ]; then
      echo "processes in $group outlived SIGKILL" >&2
      exit 1
    fi
    sleep 0.1
  done
done
rm -rf "${RUNC_ROOT:?}/$ID" "$HOST/pid"

# The kernel removes a dead namespace's links only later, and the next boot needs their names.
for net in 77 78; do
  nsenter --net="$NETNS" ip link delete "h$net-$NUMBER" 2>/dev/null || true
done
