# shellcheck shell=sh disable=SC2154
# Readies a host for joining from nothing. Its last healthy manifest goes too, since that may found a cluster.
rm -f /etc/kubernetes/manifests/etcd.yaml
rm -rf "$ledger/healthy/etcd" "$ledger/healthy"/etcd.*

has_ended() {
  [ -z "$(static_pod_pid etcd)" ]
}

if ! await 10 has_ended; then
  kill -KILL "$(static_pod_pid etcd)" || true
  await 30 has_ended || {
    echo "etcd does not end"
    exit 1
  }
fi
if [ -d /var/lib/etcd/member ]; then
  mv /var/lib/etcd/member "/var/lib/etcd/trueup-discarded-$(date -u +%Y%m%dT%H%M%SZ)"
  sync /var/lib/etcd
fi
