# shellcheck shell=sh
# The file's age is what says that the host joined an earlier etcd.
touch -c /etc/kubernetes/kubelet.conf
