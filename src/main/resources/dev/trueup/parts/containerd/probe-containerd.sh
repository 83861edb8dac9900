# shellcheck shell=sh disable=SC2154
for task in /run/containerd/io.containerd.runtime.v2.task/*/*; do
  [ ! -d "$task" ] || report containers-running yes
  break
done
getconf GNU_LIBC_VERSION 2>/dev/null | sed -n 's/^glibc 2\.\([0-9]*\).*/\1/p' | report_lines glibc-minor
pid=$(systemctl show -p MainPID --value containerd)
case $(readlink "/proc/$pid/exe") in
  /usr/local/bin/*' (deleted)' | /opt/bin/*' (deleted)')
    "/proc/$pid/exe" --version | first_version | report_lines deleted-containerd-version
    ;;
esac
[ "$pid" = 0 ] || [ "$(cri_status)" != ok ] || report cri-loaded yes
if [ -n "$pause_image" ] && timeout 10 ctr --connect-timeout 1s -n k8s.io images ls -q 2>/dev/null | grep -qxF "$pause_image"; then
  report pause-present yes
fi
