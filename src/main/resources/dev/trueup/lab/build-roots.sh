# shellcheck shell=sh
# The two disks that hosts start from: "system" has Debian's container runtime, and "blank" has none.
root=$OUT/system
runtime=containerd,runc,containernetworking-plugins
base=systemd,systemd-sysv,dbus,openssh-server,sudo,procps,kmod,curl,ca-certificates
network=iproute2,iptables,nftables,conntrack,ethtool,socat,iputils-ping,haproxy,keepalived
debian_tree apt trixie "$root" "$base,$network,$runtime"

systemctl_offline() { chroot "$root" systemctl --root=/ --quiet "$@"; }
systemctl_offline disable containerd haproxy keepalived
# These would act on the kernel, the disks or the console, which are the machine's.
systemctl_offline mask systemd-modules-load.service systemd-binfmt.service systemd-pstore.service \
  proc-sys-fs-binfmt_misc.automount sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
  dev-hugepages.mount getty.target fstrim.timer apt-daily.timer apt-daily-upgrade.timer
mkdir -p "$root/etc/systemd/system.conf.d" "$root/etc/systemd/journald.conf.d"
printf '[Manager]\nDefaultTimeoutStopSec=10s\n' >"$root/etc/systemd/system.conf.d/lab.conf"
printf '[Journal]\nReadKMsg=no\nAudit=\n' >"$root/etc/systemd/journald.conf.d/lab.conf"
rm -f "$root"/etc/ssh/ssh_host_* "$root/etc/machine-id" "$root/var/lib/dbus/machine-id" "$root/etc/resolv.conf"

cp -a --reflink=auto "$root" "$OUT/blank"
echo "$runtime" | tr , ' ' | xargs chroot "$OUT/blank" dpkg --purge
