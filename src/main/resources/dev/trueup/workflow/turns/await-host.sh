# shellcheck shell=sh disable=SC2154
is_back() {
  ailing=kubelet
  serves 2>/dev/null || return 1
  for ailing in $components; do
    static_pod_answers "$ailing" "$(static_pod_pid "$ailing")" || return 1
  done
  ailing=kube-proxy
  [ -z "$proxy_url" ] || proxy_is_healthy "$proxy_url"
}

is_not_back() {
  ! is_back
}

# A new kubelet may replace the static pods a moment after it has begun to answer.
stays_back() {
  is_back && { [ -z "$components" ] || ! (await 3 is_not_back); }
}

systemctl start containerd kubelet
await "$patience" stays_back || {
  echo "$ailing did not come back"
  if [ "$ailing" = kubelet ]; then explain; else show_container "$ailing"; fi
  exit 1
}
