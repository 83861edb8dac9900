# shellcheck shell=sh
# A new disk for a host: an empty overlay layer with its identity. The SSH host key outlives a wipe.
umask 022
rm -rf --one-file-system "$HOST/disk"
upper=$HOST/disk/upper
mkdir -p "$upper/etc/ssh" "$HOST/root"
# containerd's snapshots are overlays, whose upper layers cannot lie on another overlay.
cp -a --reflink=auto "$BASE/var" "$HOST/disk/var"

if [ ! -s "$HOST/key.pub" ]; then
  rm -f "$HOST/key"
  ssh-keygen -q -t ed25519 -N '' -C '' -f "$HOST/key"
fi
cp -p "$HOST/key" "$upper/etc/ssh/ssh_host_ed25519_key"
cp -p "$HOST/key.pub" "$upper/etc/ssh/ssh_host_ed25519_key.pub"
install -d -m 700 "$upper/root" "$upper/root/.ssh"
install -m 600 "$LOGIN_KEY.pub" "$upper/root/.ssh/authorized_keys"

tr -d - </proc/sys/kernel/random/uuid >"$upper/etc/machine-id"
echo "$HOST_NAME" >"$upper/etc/hostname"
printf '127.0.0.1\tlocalhost\n%s\t%s\n' "10.77.0.$NUMBER" "$HOST_NAME" >"$upper/etc/hosts"
echo 'nameserver 10.77.0.1' >"$upper/etc/resolv.conf"
