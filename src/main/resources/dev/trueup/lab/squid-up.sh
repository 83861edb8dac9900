# shellcheck shell=sh
# Starts Squid with one login, whose password is on standard input. This runs in the lab's network and in a mount
# namespace of its own.
answers() { curl --silent --noproxy '*' --max-time 5 --output /dev/null --request '?' "http://$ADDRESS/"; }
answers && exit
echo "$LOGIN:$(md5sum | cut -d " " -f 1)" >"$STATE/logins"
printf '%s\n' "${ADDRESS%:*} $OUTSIDE" "$HOST_NAMES" >"$STATE/hosts"
chown -R 13:13 "$STATE"
mount --bind "$STATE" "$ROOT/state"
mount -t tmpfs -o mode=755 tmpfs "$ROOT/dev"
mknod -m 666 "$ROOT/dev/null" c 1 3
mknod -m 666 "$ROOT/dev/urandom" c 1 9
mkdir -m 1777 "$ROOT/dev/shm"
env -i setsid --fork "$(command -v chroot)" "$ROOT" /usr/sbin/squid-gnutls -N -f /state/squid.conf </dev/null >"$STATE/start.log" 2>&1
for _ in $(seq 600); do
  answers && exit
  sleep 0.05
done
cat "$STATE/start.log" "$STATE/cache.log" >&2
exit 1
