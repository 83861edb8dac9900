# shellcheck shell=sh disable=SC2154
# The API server reloads its serving certificate by itself. Trusting only the one on disk shows whether it has; a server
# that is merely slow gives no reason for a restart.
report_reloaded() {
  pair=/etc/kubernetes/pki/apiserver
  server=$(static_pod_flag "$1" advertise-address)
  case $server in *:*) server=[$server] ;; esac
  curl -q -sg -o /dev/null --max-time 3 --cacert "$pair.crt" --capath /dev/null \
    "https://$server:$(static_pod_flag "$1" secure-port)/livez" || [ $? = 28 ] || return 0
  report reloaded "$pair.crt"
  report reloaded "$pair.key"
}

static_pods | {
  while read -r name pid; do
    for wanted in $pods; do
      if [ "$name" = "$wanted" ]; then
        { static_pod_answers "$name" "$pid" && report healthy "$name"; } &
        [ "$name" != kube-apiserver ] || report_reloaded "$pid" &
      fi
    done
  done
  wait
}
