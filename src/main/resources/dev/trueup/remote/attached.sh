# shellcheck shell=sh disable=SC2154
# Runs the parcel that follows on standard input inside this session. 0 seconds means no deadline.
umask 022
cd /
echo "$marker:begin"
echo "$marker:begin" >&2

exec 3<&0
timeout -k 1 "$seconds" /bin/sh -c "$loader" "$name" "$marker" <&3 3<&- &
group=$!
wait "$group" 2>/dev/null
code=$?
# timeout stops at the script's own end and would leave children that ignore SIGTERM.
[ "$code" != 124 ] || kill -s KILL -- "-$group" 2>/dev/null

echo "$marker:end:$code"
echo "$marker:end:$code" >&2
