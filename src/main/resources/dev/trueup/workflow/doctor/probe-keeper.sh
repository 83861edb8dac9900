# shellcheck shell=sh disable=SC2154
# Removes what earlier probes left, says "ready", and removes this probe's objects when a line comes or the input ends.
trap '' HUP PIPE
mkdir -p /run/trueup
chmod 700 /run/trueup
exec 9>>/run/trueup/probe.lock
flock -w 20 9 || {
  echo "another doctor --probe is running"
  exit 1
}

remove() {
  said=$(kube --request-timeout 20s -n kube-system delete pods,services -l "$label" --ignore-not-found --wait=false 2>&1) || {
    echo "the probe's objects cannot be removed: $(echo "$said" | tail -n 1)"
    exit 1
  }
}

remove
echo ready
timeout 360 sh -c 'read -r _' 9>&- || true
remove
echo removed
