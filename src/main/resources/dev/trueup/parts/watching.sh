# shellcheck shell=sh
# await SECONDS COMMAND...: tries the command until it succeeds; fails when the time is up.
await() {
  await_end=$(($(cut -d . -f 1 /proc/uptime) + $1))
  shift
  until "$@"; do
    read -r await_now _ </proc/uptime
    [ "${await_now%.*}" -lt "$await_end" ] || return 1
    sleep 0.25
  done
}

# answers URL: whether a local health endpoint says that all is well.
answers() {
  curl -q -fskg -o /dev/null --max-time 3 "$1"
}

# connects ADDRESS PORT SECONDS: prints open, refused, blocked or, without bash, unknown.
connects() {
  # The arguments are for bash to expand.
  # shellcheck disable=SC2016
  if ! command -v bash >/dev/null; then
    echo unknown
  elif connects_said=$(timeout "$3" bash -c 'exec 3<>"/dev/tcp/$0/$1"' "$1" "$2" 2>&1); then
    echo open
  else
    case $connects_said in
      *refused*) echo refused ;;
      *) echo blocked ;;
    esac
  fi
}

# static_pods: "NAME PID" for each control-plane process. Only a static pod's UID is 32 plain hex digits, which
# tells these from a user's pod or container that runs the same program.
static_pods() {
  grep -sxE 'etcd|kube-apiserver|kube-controller|kube-scheduler' /proc/[0-9]*/comm /dev/null |
    while IFS=/: read -r _ _ static_pid _ static_name; do
      grep -qsE 'pod[0-9a-f]{32}' "/proc/$static_pid/cgroup" || continue
      [ "$static_name" != kube-controller ] || static_name=kube-controller-manager
      echo "$static_name $static_pid"
    done
}

static_pod_pid() {
  static_pods | awk -v name="$1" '$1 == name { print $2; exit }'
}

# static_pod_flag PID FLAG
static_pod_flag() {
  tr '\0' '\n' 2>/dev/null <"/proc/$1/cmdline" | sed -n "s/^--$2=//p" | tail -n 1
}

# static_pod_answers NAME PID [ETCD_QUERY]: whether it is healthy, asked where the process's own flags say that it listens.
static_pod_answers() {
  answers "$(tr '\0' '\n' 2>/dev/null <"/proc/$2/cmdline" | awk -F = -v name="$1" -v query="${3-}" '
    { flag[$1] = $2 }
    END {
      host = flag[name == "kube-apiserver" ? "--advertise-address" : "--bind-address"]
      if (host == "" || host == "0.0.0.0" || host == "::") host = "127.0.0.1"
      if (host ~ /:/) host = "[" host "]"
      port = flag["--secure-port"]
      if (port == "") port = name == "kube-scheduler" ? 10259 : name == "kube-apiserver" ? 6443 : 10257
      split(flag["--listen-metrics-urls"], metrics, ",")
      if (name == "etcd") print metrics[1] "/health" query
      else print "https://" host ":" port (name == "kube-apiserver" ? "/readyz" : "/healthz")
    }')" 2>/dev/null
}

# show_log NAME FILE: a program that refuses a flag may print its help after the error.
show_log() {
  echo "last lines of $1:"
  awk '{ sub(/^[^ ]* [^ ]* [^ ]* /, ""); line[NR] = substr($0, 1, 400) }
    /^(Error:|flag provided but not defined|invalid value|panic:)/ && !error { error = NR }
    END {
      if (error && error <= NR - 12) print line[error] "\n..."
      for (i = NR > 12 ? NR - 11 : 1; i <= NR; i++) print line[i]
    }' "$2"
}

show_unit() {
  echo "last lines of $1:"
  journalctl --no-pager --quiet -o cat -n "${2:-12}" -u "$1" | cut -c 1-400
}

show_container() {
  # Log files are named by the kubelet, without spaces.
  # shellcheck disable=SC2012
  newest_log=$(ls -t /var/log/pods/kube-system_"$1"-*/"$1"/*.log 2>/dev/null | head -n 1)
  if [ -n "$newest_log" ]; then
    show_log "$1" "$newest_log"
  else
    echo "$1 has never started"
    show_unit kubelet
  fi
}

# show_pods APP: needs the function kube.
show_pods() {
  kube --request-timeout 10s -n kube-system get pods -l "k8s-app=$1" -o wide --no-headers | cut -c 1-140 | head -n 5
  unready=$(kube --request-timeout 10s -n kube-system get pods -l "k8s-app=$1" --no-headers |
    awk '$2 != "1/1" { print $1; exit }')
  [ -n "$unready" ] || return 0
  echo "events of $unready:"
  kube --request-timeout 10s -n kube-system events --for "pod/$unready" --no-headers | tail -n 6 | cut -c 1-400
  echo "last lines of $unready:"
  kube --request-timeout 10s -n kube-system logs --tail 8 "$unready" 2>&1 | cut -c 1-400
}
