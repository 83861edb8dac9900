# shellcheck shell=sh
# Runs in a probe pod. The arguments come in threes: a kind, a name, and the URL or the address that the name must have.
try() {
  if [ "$1" = DNS ]; then
    said=$(timeout 2 nslookup "$2." 2>&1)
    echo "$said" | sed -n '/^Name:/,$p' | grep -qwF "$3"
  else
    said=$(timeout 2 wget -q -Y off -O - "$3" 2>&1) && [ "$said" = probe ]
  fi
}

# A new Service takes a moment to reach every node, so each way has some seconds in which to work.
judge() {
  end=$(($(date +%s) + 10))
  until try "$@"; do
    if [ "$(date +%s)" -ge "$end" ]; then
      last=$(echo "$said" | grep -vE '^(Terminated|Server:.*|Address:.*|)$' | tail -n 1 | cut -c 1-100)
      echo "$1 $2 fails ${last:-no answer}"
      return
    fi
    sleep 1
  done
  echo "$1 $2 works "
}

{
  while [ $# -gt 0 ]; do
    judge "$1" "$2" "$3" &
    shift 3
  done
  wait
} >>/dev/termination-log
