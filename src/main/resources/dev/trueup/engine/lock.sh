# shellcheck shell=sh disable=SC2154
# Holds the cluster's lock while lines arrive. Prints "held", or else who holds it.
mkdir -p /run/trueup
chmod 700 /run/trueup
exec 9>>/run/trueup/lock
# A holder that was just killed needs a moment to let go.
if ! flock -w 2 9; then
  grep -m 1 . /run/trueup/lock || echo "an unnamed run"
  exit 1
fi
printf '%s\n' "$holder" >/run/trueup/lock
echo held
while timeout 45 sh -c 'read -r _' 9>&-; do :; done
