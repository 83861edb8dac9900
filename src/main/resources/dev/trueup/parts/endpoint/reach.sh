# shellcheck shell=sh disable=SC2154,SC2034
# ask_endpoint [CURL_ARGUMENT...]: asks $endpoint as a kubelet would. Sets $state, the address that answered as $peer,
# and curl's $complaint.
ask_endpoint() {
  ca=/etc/kubernetes/pki/ca.crt
  # Without --capath, curl would trust the system's CAs as well.
  if [ -s "$ca" ]; then set -- "$@" --cacert "$ca" --capath /dev/null; else set -- "$@" --insecure; fi
  code=0
  said=$(curl -q -fsSg --max-time 5 -o /dev/null -w '\npeer %{remote_ip}\n' "$@" "https://$endpoint/readyz" 2>&1) || code=$?
  peer=$(printf '%s\n' "$said" | sed -n 's/^peer //p')
  complaint=$(printf '%s\n' "$said" | sed -n 's/^curl: ([0-9]*) //p' | head -n 1 | cut -c 1-300)
  case $code:$complaint in
    0:*) state=ready ;;
    22:*) state=unready ;;
    6:*) state=unresolved ;;
    51:*'subject name'* | 60:*'subject name'*) state=unnamed ;;
    51:* | 60:*) state=foreign ;;
    *) state=silent ;;
  esac
  case $state in *ready) [ -s "$ca" ] || state=unverified ;; esac
}
