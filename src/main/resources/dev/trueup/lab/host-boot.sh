# shellcheck shell=sh
# Starts a host. This runs in a mount namespace of its own, so the host's root never shows among the machine's mounts.
disk=$HOST/disk
rm -rf "$disk/work"
mkdir "$disk/work"
layers=lowerdir=$BASE,upperdir=$disk/upper,workdir=$disk/work
# Without "volatile" (Linux 5.10) every power cut waits for the machine's whole file system to be flushed.
mount -t overlay -o "$layers,volatile" overlay "$HOST/root" 2>/dev/null || mount -t overlay -o "$layers" overlay "$HOST/root"

if ! setsid --wait runc --root "$RUNC_ROOT" create --bundle "$HOST" --pid-file "$HOST/pid" "$ID" </dev/null >"$HOST/console.log" 2>&1; then
  cat "$HOST/console.log" >&2
  exit 1
fi
pid=$(cat "$HOST/pid")
on_lab() { nsenter --net="$NETNS" "$@"; }
on_host() { nsenter --target "$pid" --net "$@"; }

# plug DEVICE NET: the MAC address is fixed, so that the neighbours' caches stay right across a power cut.
plug() {
  on_lab ip link add "h$2-$NUMBER" master "br$2" up type veth \
    peer name "$1" address "02:00:00:00:$2:$(printf %02x "$NUMBER")" netns "$pid"
  on_host ip address add "10.$2.0.$NUMBER/24" dev "$1"
  on_host ip link set "$1" up
}
on_host ip link set lo up
# A new namespace inherits the machine's forwarding, but a new host has it off.
on_host sh -c 'echo 0 >/proc/sys/net/ipv4/ip_forward'
plug eth0 77
if [ "$SECOND_NETWORK" = true ]; then
  plug eth1 78
  on_host ip route add default via 10.78.0.1
else
  on_host ip route add default via 10.77.0.1
fi
if [ "$IPV6" = true ]; then
  on_lab sh -c 'echo 1 >/proc/sys/net/ipv6/conf/all/forwarding'
  on_lab ip address replace fd77::1/64 dev br77 nodad
  on_host ip address add "fd77::$NUMBER/64" dev eth0 nodad
  on_host ip -6 route add default via fd77::1
fi

# The lab's namespace may answer such a host from its two services, but cannot connect to it.
if [ "$BEHIND_BASTION" = true ] && [ -z "$(on_lab ip rule list to "10.77.0.$NUMBER" priority 200)" ]; then
  for port in 5000 8080; do
    on_lab ip rule add priority 100 to "10.77.0.$NUMBER" ipproto tcp sport $port lookup main
  done
  on_lab ip rule add priority 200 to "10.77.0.$NUMBER" iif lo ipproto tcp prohibit
fi
runc --root "$RUNC_ROOT" start "$ID"
