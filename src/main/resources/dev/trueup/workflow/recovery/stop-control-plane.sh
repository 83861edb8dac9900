# shellcheck shell=sh
# Without their manifests the static pods stay down through a reboot too. Other containers keep running.
has_ended() {
  [ -z "$(static_pod_pid "$1")" ]
}

# end NAME SECONDS
end() {
  pid=$(static_pod_pid "$1")
  [ -n "$pid" ] || return 0
  kill "$pid" || true
  await "$2" has_ended "$1" || kill -KILL "$pid" || true
  await 30 has_ended "$1" || {
    echo "$1 does not end"
    exit 1
  }
}

! systemctl cat kubelet >/dev/null 2>&1 || systemctl stop kubelet
for name in kube-controller-manager kube-scheduler kube-apiserver etcd; do
  set_aside "/etc/kubernetes/manifests/$name.yaml"
done
sync -f /etc
end kube-controller-manager 3
end kube-scheduler 3
end kube-apiserver 3
# It writes down how far its log is committed when it ends in order.
end etcd 30
