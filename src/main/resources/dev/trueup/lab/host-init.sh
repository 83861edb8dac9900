# shellcheck shell=sh
# A host's first process. The kernel is the machine's, so it fences off all that is not namespaced and becomes systemd.
set -eu
private=/run/lab
mkdir $private

mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,ro /proc/sys
for path in /proc/sysrq-trigger /proc/irq /proc/bus; do
  [ ! -e $path ] || mount --bind -o ro $path $path
done

# shadow PATH: standard input becomes this host's own copy of a kernel file.
shadow() {
  cat >"$private/${1##*/}"
  mount --bind "$private/${1##*/}" "$1"
}
# The kubelet insists on writing these.
for knob in /proc/sys/kernel/panic /proc/sys/kernel/panic_on_oops /proc/sys/kernel/keys/root_maxbytes \
  /proc/sys/kernel/keys/root_maxkeys /proc/sys/vm/overcommit_memory /proc/sys/vm/panic_on_oom; do
  value=$(cat $knob)
  echo "$value" | shadow $knob
done
[ ! -e /proc/swaps ] || head -n 1 /proc/swaps | shadow /proc/swaps

mount --make-rshared /
exec /usr/lib/systemd/systemd
