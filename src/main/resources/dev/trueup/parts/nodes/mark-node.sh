# shellcheck shell=sh disable=SC2154
# The patch, even an empty one, succeeds only once the kubelet has registered.
patched() {
  said=$(kube --request-timeout 10s patch node "$node" --type merge --field-manager trueup --patch "$patch" 2>&1)
}
await 120 patched || {
  echo "$said"
  echo "the kubelet of $node did not register its Node; see journalctl -u kubelet there"
  exit 1
}
tainted() {
  said=$(kube --request-timeout 10s taint node "$node" "$taint" --overwrite --field-manager trueup 2>&1)
}
[ -z "$taint" ] || await 20 tainted || {
  echo "$said"
  exit 1
}
