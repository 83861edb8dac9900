# shellcheck shell=sh disable=SC2154
# Marks a Node in one write. $labels and $annotations are merge patches. The taints named key:effect in $old_taints give
# way to the JSON objects in $new_taints, one a line.
write_marks() {
  seen=$(kube --request-timeout 10s get node "$node" -o \
    'jsonpath={.metadata.resourceVersion}{"\n"}{range .spec.taints[*]}{.key}:{.effect} {@}{"\n"}{end}') || return 1
  version=$(printf '%s\n' "$seen" | sed -n 1p)
  taints=$(
    printf '%s\n' "$seen" | sed 1d | while read -r identity taint; do
      printf '%s\n' "$old_taints" | grep -qxF -e "$identity" || printf '%s\n' "$taint"
    done
    printf '%s\n' "$new_taints"
  )
  # Taints can only be replaced as a whole. With the version, the API refuses that if anybody has written since.
  printf '{"metadata": {"resourceVersion": "%s", "labels": %s, "annotations": %s}, "spec": {"taints": [%s]}}\n' \
    "$version" "$labels" "$annotations" "$(printf '%s\n' "$taints" | grep . | paste -sd , -)" |
    kube --request-timeout 10s patch node "$node" --type merge --field-manager trueup --patch-file /dev/stdin
}

settled() {
  if said=$(write_marks 2>&1); then
    marked=true
  else
    case $said in *" is invalid"* | *"denied the request"*) ;; *) return 1 ;; esac
  fi
}

marked=false
await 120 settled || true
if [ "$marked" = false ]; then
  printf '%s\n' "$said"
  case $said in *NotFound*) echo "the kubelet of $node did not register its Node; see journalctl -u kubelet there" ;; esac
  exit 1
fi
