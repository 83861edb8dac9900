# shellcheck shell=sh disable=SC2154
# Runs the parcel that follows on standard input as a transient unit, which outlives this session.
trap '' HUP PIPE
folder=/run/trueup/$unit

prepare() {
  if [ ! -d /run/systemd/system ]; then
    echo 'systemd is not running on this host' >&2
    return 1
  fi
  umask 077
  mkdir -p "$folder" &&
    printf '%s\n' "$loader" >"$folder/loader" &&
    printf '%s\n' "$step" >"$folder/step" &&
    cat >"$folder/parcel" &&
    : >"$folder/stdout" && : >"$folder/stderr" && : >"$folder/code"
}

start_unit() {
  systemd-run --quiet --collect --service-type=oneshot --unit="$unit" --description="trueup step $name" \
    --property=TimeoutStartSec="$seconds" --property=TimeoutStopSec=5 --property=IgnoreSIGPIPE=no \
    --property=ExecStopPost="/bin/sh $folder/step finish" \
    /usr/bin/env -i HOME="$HOME" LC_ALL="$LC_ALL" PATH="$PATH" /bin/sh "$folder/step" run "$name" "$marker"
}

# systemd-run returns early when the step restarts systemd or the bus.
await_unit() {
  left=$((${seconds%.*} + 10))
  while [ -d "$folder" ] && [ "$left" -gt 0 ]; do
    [ "$(systemctl show --property=LoadState --value "$unit.service" 2>/dev/null)" != not-found ] || return
    sleep 1
    left=$((left - 1))
  done
}

echo "$marker:begin"
echo "$marker:begin" >&2
code=125
if prepare; then
  # The unit removes its folder; what it wrote stays readable through these.
  exec 3<"$folder/stdout" 4<"$folder/stderr" 5<"$folder/code"
  complaint=$(start_unit 2>&1)
  await_unit
  cat <&3
  cat <&4 >&2
  if ! read -r code <&5; then
    code=125
    printf 'the unit %s did not run to its end: %s\n' "$unit" "$complaint" >&2
  fi
fi
[ ! -d "$folder" ] || rm -rf "$folder"
echo "$marker:end:$code"
echo "$marker:end:$code" >&2
