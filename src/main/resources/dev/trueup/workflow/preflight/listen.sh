# shellcheck shell=sh disable=SC2154
# Stands in for a server that is not installed yet, until its input ends.
if ! command -v systemd-socket-activate >/dev/null; then
  echo unavailable
  exit
fi
timeout 60 systemd-socket-activate --accept --listen "$address:$port" /bin/true >/dev/null 2>&1 </dev/null &
listener=$!
trap 'kill "$listener" 2>/dev/null; wait' EXIT
listening() {
  grep -q "$(printf ':%04X 0*:0000 0A' "$port")" /proc/net/tcp
}
sleep 0.02
if await 3 listening; then echo listening; else echo unavailable; fi
timeout 60 cat >/dev/null || true
