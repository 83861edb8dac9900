# shellcheck shell=sh
# Talks to etcd through its JSON gateway: to the member at $etcd_url, or else to this host's.

etcd_curl() {
  curl -q -sSg --noproxy '*' --connect-timeout 2 --max-time "${etcd_patience:-10}" --cacert /etc/kubernetes/pki/etcd/ca.crt \
    --cert /etc/kubernetes/pki/etcd/healthcheck-client.crt --key /etc/kubernetes/pki/etcd/healthcheck-client.key "$@"
}

etcd_own_url() {
  static_pod_flag "$(static_pod_pid etcd)" listen-client-urls | cut -d , -f 1
}

# etcd_call PATH JSON [URL]: prints the answer as one line. A refusal goes to standard error.
etcd_call() {
  etcd_said=$(etcd_curl -d "$2" --url "${3:-${etcd_url:-$(etcd_own_url)}}$1") || return 1
  case $etcd_said in
  *'"header":'*) printf '%s\n' "$etcd_said" | tr -d '\n' && echo ;;
  *) echo "etcd says: $etcd_said" >&2 && return 1 ;;
  esac
}

# etcd_field NAME: the first such text or number in the answer on standard input.
etcd_field() {
  grep -o "\"$1\": *\"[^\"]*" | sed -n '1s/.*"//p'
}

# Turns a list on standard input into lines of "ID voter|learner PEER_URL CLIENT_URL NAME"; "-" is what it lacks.
etcd_table() {
  tr -d ' ' | tr '{' '\n' | awk '
    function field(name) {
      if (!match($0, "\"" name "\":[[]?\"[^\"]+")) return "-"
      value = substr($0, RSTART, RLENGTH); sub(/.*"/, "", value); return value
    }
    /"ID":/ { print field("ID"), (/"isLearner":true/ ? "learner" : "voter"), field("peerURLs"), field("clientURLs"), field("name") }'
}

# The members, as a majority confirms them.
etcd_members() {
  etcd_list=$(etcd_call /v3/cluster/member/list '{"linearizable": true}') || return 1
  echo "$etcd_list" | etcd_table
}

# etcd_serves URL: whether that member has caught up with a majority.
etcd_serves() {
  [ "$1" != - ] && etcd_patience=4 etcd_call /v3/kv/range '{"key": "AA==", "count_only": true}' "$1" >/dev/null 2>&1
}

# etcd_count_others ID: sets $etcd_voters, how many of them but that one serve in $etcd_serving, and $etcd_down.
# shellcheck disable=SC2034
etcd_count_others() {
  etcd_rows=$(etcd_members) || return 1
  etcd_voters=0 etcd_serving=0 etcd_down=
  while read -r etcd_id etcd_kind etcd_peer etcd_client etcd_name; do
    [ "$etcd_kind" = voter ] || continue
    etcd_voters=$((etcd_voters + 1))
    [ "$etcd_id" != "$1" ] || continue
    if etcd_serves "$etcd_client"; then etcd_serving=$((etcd_serving + 1)); else etcd_down="$etcd_down $etcd_name"; fi
  done <<END
$etcd_rows
END
}
