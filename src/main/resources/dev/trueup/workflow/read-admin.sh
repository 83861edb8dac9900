# shellcheck shell=sh
cat /etc/kubernetes/admin.conf
pid=$(static_pod_pid kube-apiserver)
if [ -n "$pid" ] && static_pod_answers kube-apiserver "$pid"; then printf '\n# ready\n'; fi
