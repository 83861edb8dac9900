# shellcheck shell=sh disable=SC2154
# Stands in for a server that is not installed yet, until its input ends.
if ! command -v systemd-socket-activate >/dev/null; then
  echo unavailable
  exit
fi
case $address in
*:*) socket=[$address]:$port sockets=/proc/net/tcp6 ;;
*) socket=$address:$port sockets=/proc/net/tcp ;;
esac
timeout 60 systemd-socket-activate --accept --listen "$socket" /bin/true >/dev/null 2>&1 </dev/null &
listener=$!
trap 'kill "$listener" 2>/dev/null; wait' EXIT
listening() {
  grep -q "$(printf ':%04X 0*:0000 0A' "$port")" "$sockets"
}
sleep 0.02
if await 3 listening; then echo listening; else echo unavailable; fi
timeout 60 cat >/dev/null || true
