# shellcheck shell=sh disable=SC2154
# Prints a line for each image that is neither on the host nor in its registry. Each line of $images is
# "REGISTRY REPOSITORY TAG exact|guess secure|insecure". Whatever curl cannot judge as containerd would is left to the pull.
command -v curl >/dev/null || exit 0
if systemctl show -p Environment -p EnvironmentFiles containerd | grep -qiE '_proxy=|^EnvironmentFiles=.'; then exit 0; fi
present=$(timeout 10 ctr --connect-timeout 1s -n k8s.io images ls -q 2>/dev/null || true)

status() {
  curl -q -skL -o /dev/null -w '%{http_code}' --connect-timeout 5 --max-time 20 -H "Accept: $types" "$@" || true
}
types=application/vnd.oci.image.index.v1+json,application/vnd.oci.image.manifest.v1+json
types=$types,application/vnd.docker.distribution.manifest.list.v2+json,application/vnd.docker.distribution.manifest.v2+json

look_up() {
  base=https://$registry/v2/$repository
  code=$(status --head "$base/manifests/$tag")
  if [ "$code" = 000 ] && [ "$security" = insecure ]; then
    base=http://$registry/v2/$repository
    code=$(status --head "$base/manifests/$tag")
  fi
  case $code in
    000) echo "the registry $registry does not answer" ;;
    404) [ "$certainty" = guess ] && [ "$(status "$base/tags/list")" != 404 ] || echo "the image $registry/$repository:$tag is missing" ;;
  esac
}

echo "$images" | {
  while read -r registry repository tag certainty security; do
    wanted=$registry/$repository:$tag
    [ "$certainty" = exact ] || wanted=$registry/$repository:
    case $present in *"$wanted"*) continue ;; esac
    mirrors=/etc/containerd/certs.d/$registry/hosts.toml
    [ -e "$mirrors" ] || mirrors=/etc/containerd/certs.d/_default/hosts.toml
    if [ "$security" = secure ] && [ -e "$mirrors" ] && ! grep -q '^# Managed by trueup' "$mirrors"; then continue; fi
    look_up &
  done
  wait
} | sort -u
