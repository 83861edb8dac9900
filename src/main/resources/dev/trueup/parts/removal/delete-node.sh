# shellcheck shell=sh disable=SC2154
# The pods would be collected within a minute or two, but until then kubeadm finds members and API servers in them.
delete_node() {
  kube --request-timeout 15s delete node "$node" --ignore-not-found --wait=false &&
    kube --request-timeout 15s -n kube-node-lease delete lease "$node" --ignore-not-found --wait=false &&
    kube --request-timeout 60s delete pods --all-namespaces --field-selector "spec.nodeName=$node" \
      --ignore-not-found --force --grace-period 0 --wait=false
}
await 90 delete_node
