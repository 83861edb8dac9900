# shellcheck shell=sh
# The kubelet is asked where its configuration says, which a restore may change. Port 0 turns that off.
serves() {
  url=$(awk '
    BEGIN { address = "127.0.0.1"; port = 10248 }
    /^healthzBindAddress:/ { gsub(/"/, ""); address = $2 ~ /:/ ? "[" $2 "]" : $2 }
    /^healthzPort:/ { port = $2 }
    END { if (port != 0) print "http://" address ":" port "/healthz" }' /var/lib/kubelet/config.yaml 2>/dev/null) || return 1
  if [ -n "$url" ]; then answers "$url"; else systemctl --quiet is-active kubelet; fi
}

# A kubelet that refuses a flag prints all of its help afterwards.
explain() {
  journalctl --no-pager --quiet -o cat --since -2min -u kubelet | grep -E '^(Error:|F[0-9]{4} )|"(command failed|Failed to start [A-Za-z]*)"' | tail -n 1 | cut -c 1-600
  show_unit kubelet 8
}
