# shellcheck shell=sh disable=SC2154
# Reports the host as lines of KIND, KEY and VALUE, separated by tabs. It writes nothing.
say() {
  printf '%s\t%s\t%s\n' "$1" "$2" "$3"
}
report() {
  say reading "$1" "$2"
}
report_lines() {
  while IFS= read -r report_line; do report "$1" "$report_line"; done
}
first_version() {
  awk 'NR == 1 && match($0, /[0-9]+\.[0-9]+\.[0-9]+/) { print substr($0, RSTART, RLENGTH) }'
}
say_process() {
  read -r process_stat 2>/dev/null <"/proc/$2/stat" || return 0
  process_name=$1 process_pid=$2
  # The fields after the program's name; the twentieth is the start, in ticks since boot.
  # shellcheck disable=SC2086
  set -- ${process_stat##*) }
  [ "$1" != Z ] || return 0
  say process "$process_name" "$process_pid ${20} $(readlink "/proc/$process_pid/exe" || true)"
  say arguments "$process_name" "$(tr '\0\n' '\037 ' 2>/dev/null <"/proc/$process_pid/cmdline" || true)"
  tr '\0\n' '\n ' 2>/dev/null <"/proc/$process_pid/environ" | awk -v name="$process_name" '
    tolower($0) ~ /^(path|https?_proxy|no_proxy|trueup_proxy)=/ { printf "environment\t%s\t%s\n", name, $0 }'
}

for release in /etc/os-release /usr/lib/os-release; do
  [ -r "$release" ] || continue
  awk -F = '/^(ID|ID_LIKE|PRETTY_NAME)=/ { value = substr($0, length($1) + 2); gsub(/["\047]/, "", value)
    printf "system\t%s\t%s\n", $1, value }' "$release"
  break
done
say system uname "$(uname -nm)"
say system machine-id "$(cat /etc/machine-id 2>/dev/null || true)"
say system cpus "$(nproc)"
say system memory-kib "$(awk '$1 == "MemTotal:" { print $2 }' /proc/meminfo)"
data=/var/lib
[ ! -d /var/lib/containerd ] || data=/var/lib/containerd
say system disk-kib "$(df -Pk "$data" | awk 'NR == 2 { print $4 }')"
[ ! -e /sys/fs/cgroup/cgroup.controllers ] || say system cgroup2 yes
[ ! -d /run/systemd/system ] || say system systemd yes
[ ! -e /run/systemd/container ] || say system container yes
[ -w /usr/local/bin ] || { [ ! -e /usr/local/bin ] && [ -w /usr ]; } || say system read-only-usr yes
if command -v ip >/dev/null; then
  ip -o addr show | awk '$3 == "inet" || / scope global/ { printf "system\tinterface\t%s %s%s\n", $2, $4, ($4 ~ /\// ? "" : $3 == "inet" ? "/32" : "/128") }'
fi
# Before the processes, so that one that is just starting does not look like a stranger on its own port.
cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '$4 == "0A" { sub(/.*:/, "", $2); printf "system\tport\t%s\n", $2 }'

set --
for path in $paths; do
  [ ! -e "$path" ] || set -- "$@" "$path"
done
[ $# -eq 0 ] || stat -L --printf 'stat\t%n\t%.3Y %s\n' -- "$@" 2>/dev/null || true

set --
for path in $contents; do
  [ ! -f "$path" ] || set -- "$@" "$path"
done
# Private keys and tokens never leave the host.
[ $# -eq 0 ] || awk '
  FNR == 1 { secret = 0 }
  FNR > 150000 { next }
  /-----BEGIN .*PRIVATE KEY/ { secret = 1 }
  secret { if (/-----END /) secret = 0; next }
  FILENAME ~ /^\/etc\/kubernetes\/[^\/]*\.conf$/ && /client-key-data|token"?:/ { sub(/:.*/, ": withheld") }
  { printf "text\t%s\t%s\n", FILENAME, $0 }' "$@"

echo "$programs" | while read -r program arguments; do
  found=$(command -v "$program") || continue
  [ -x "$found" ] || continue
  # The arguments are plain words.
  # shellcheck disable=SC2086
  { say program "$program" "$found $([ -z "$arguments" ] || timeout 20 "$found" $arguments 2>&1 </dev/null | first_version)"; } &
done | cat

if [ -d /run/systemd/system ]; then
  # Unit names are plain words.
  # shellcheck disable=SC2086
  systemctl show -p Id,ActiveState,UnitFileState,MainPID -- $units | awk -F = '
    function flush() { print seen["Id"], seen["MainPID"], seen["ActiveState"], seen["UnitFileState"] }
    NF == 0 { flush(); next }
    { seen[$1] = $2 }
    END { flush() }' | while read -r unit pid state; do
    say unit "${unit%.service}" "$state"
    [ "$pid" = 0 ] || say_process "unit ${unit%.service}" "$pid"
  done
fi
static_pods | while read -r name pid; do say_process "pod $name" "$pid"; done

# In this order any delay makes the boot, and with it every start, seem later rather than earlier.
read -r uptime _ </proc/uptime
say system clock "$uptime $(date +%s.%N)"
