# shellcheck shell=sh disable=SC2154
# Makes a copy of this member's data into a cluster of one, and prints its revision. etcd records the other members as
# removed, so that they stop when they next call. Meanwhile it listens on files alone.
pid=
trap '[ -z "$pid" ] || kill -KILL "$pid" 2>/dev/null || true; unmount_tools; rm -rf "$kubeadm_work"' EXIT
mount_tools
rm -rf "$staged"
need_room "$(du -sk /var/lib/etcd/member | cut -f 1)"
mkdir -m 700 "$staged"
cp -a /var/lib/etcd/member "$staged/member"
cd "$kubeadm_work" || exit
"$tools/etcd" --name "$member" --data-dir "$staged" --force-new-cluster --quota-backend-bytes=-1 \
  --listen-client-urls unix://client:0 --advertise-client-urls unix://client:0 --listen-peer-urls unix://peer:0 >log 2>&1 &
pid=$!

ask() {
  curl -q -fs --noproxy '*' --max-time 5 --unix-socket client:0 -d "$2" "http://localhost/v3/$1"
}

has_ended() {
  ! grep -qs '^State:.[^Z]' "/proc/$pid/status"
}

leads_alone() {
  members=$(ask cluster/member/list '{"linearizable": true}') &&
    [ $(($(echo "$members" | grep -o '"ID"' | wc -l) - $(echo "$members" | grep -o '"isLearner"' | wc -l))) = 1 ]
}

decided() {
  has_ended || leads_alone
}

if ! await 300 decided || has_ended; then
  tail -n 8 log | cut -c 1-400 >&2
  echo "etcd does not start from this host's data, which are untouched; to go on without them, add $member to --confirm-dead" >&2
  exit 1
fi
answer=$(ask kv/range '{"key": "AA=="}')
kill "$pid"
await 60 has_ended
pid=
sync -f "$staged"
echo "$answer" | sed -n 's/.*"revision": *"\([0-9]*\)".*/\1/p'
