# shellcheck shell=sh
# Prints each line of the components' recent logs after its log's name and a tab.
under() { cut -c 1-2000 | awk -v name="$1" '{ print name "\t" $0 }'; }

for unit in containerd kubelet trueup-host trueup-network; do
  journalctl --no-pager --quiet -o short-iso -n 1000 -u "$unit" 2>&1 | under "$unit"
done
for name in etcd kube-apiserver kube-controller-manager kube-scheduler kube-proxy coredns; do
  # The last runs, oldest first. Log files are named by the kubelet, without spaces.
  # shellcheck disable=SC2012
  ls -tr /var/log/pods/kube-system_"$name"-*/"$name"/*.log 2>/dev/null | tail -n 3 | while read -r file; do
    echo "== $file"
    tail -n 500 "$file" 2>&1
  done | under "$name"
done
