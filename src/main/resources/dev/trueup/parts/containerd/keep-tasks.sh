# shellcheck shell=sh
# On cgroup v1, systemd now and then leaves a pod's first container in the pod's devices cgroup instead of its own. runc
# then lists no process for it, and a starting containerd takes the task for leaked, which ends the pod.
if [ -d /sys/fs/cgroup/devices/kubepods.slice ]; then
  find /sys/fs/cgroup/devices/kubepods.slice -name 'cri-containerd-*.scope' 2>/dev/null | while read -r scope; do
    grep -qs . "$scope/cgroup.procs" ||
      grep -s . "/sys/fs/cgroup/pids/${scope#/sys/fs/cgroup/devices/}/cgroup.procs" | while read -r task; do
        echo "$task" >"$scope/cgroup.procs" || true
      done
  done
fi
