# shellcheck shell=sh
# The lab's own network namespace: two bridges, a registry and a file mirror, and no route out. Safe to repeat.
inside() { nsenter --net="$NETNS" "$@"; }

if ! inside true 2>/dev/null; then
  ip netns delete "${NETNS##*/}" 2>/dev/null || true
  ip netns add "${NETNS##*/}"
fi
inside ip link set lo up
# As a router it answers "unreachable" at once, where a plain host would let connections to the outside hang.
inside sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
for net in 77 78; do
  inside ip link show "br$net" >/dev/null 2>&1 || inside ip link add "br$net" address "02:00:00:00:$net:01" type bridge
  inside ip address replace "10.$net.0.1/24" dev "br$net"
  inside ip link set "br$net" up
done

# serve NAME ADDRESS COMMAND...
serve() {
  log=$LAB/$1.log url=http://$2/
  shift 2
  answers() { inside curl --silent --noproxy '*' --max-time 5 --output /dev/null "$url"; }
  answers && return
  inside env -i setsid --fork "$@" </dev/null >"$log" 2>&1
  for _ in $(seq 600); do
    answers && return
    sleep 0.05
  done
  cat "$log" >&2
  exit 1
}

mkdir -p "$IMAGES" "$MIRROR"
printf '%s\n' 'version: 0.1' 'log: {level: error, accesslog: {disabled: true}}' "http: {addr: '$REGISTRY'}" \
  "storage: {filesystem: {rootdirectory: $IMAGES}}" >"$LAB/registry.yaml"
serve registry "$REGISTRY" "$TOOLS/docker-registry" serve "$LAB/registry.yaml"
serve mirror "$MIRROR_ADDRESS" "$TOOLS/busybox" httpd -f -c /dev/null -p "$MIRROR_ADDRESS" -h "$MIRROR"
