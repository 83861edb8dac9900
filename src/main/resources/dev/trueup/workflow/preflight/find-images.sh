# shellcheck shell=sh disable=SC2154
# Prints a line for each image that is neither on the host nor to be had. Each line of $images is
# "IMAGE REGISTRY REPOSITORY VERSION exact|guess configured|plain PLACE...", where a place is the root of an API, a bar,
# and the proxy on the way there, if any. Whatever curl cannot judge as containerd would is left to the pull.
command -v curl >/dev/null || exit 0
if [ -z "${proxy_variables-}" ] &&
  systemctl show -p Environment -p EnvironmentFiles containerd | grep -qiE '_proxy=|^EnvironmentFiles=.'; then exit 0; fi
present=$(timeout 10 ctr --connect-timeout 1s -n k8s.io images ls -q 2>/dev/null || true)
types=application/vnd.oci.image.index.v1+json,application/vnd.oci.image.manifest.v1+json
types=$types,application/vnd.docker.distribution.manifest.list.v2+json,application/vnd.docker.distribution.manifest.v2+json

# ask ARGUMENT...: sets $code to the answer's status, and $tunnel to the proxy's when it was asked for one.
ask() {
  code=$(curl -q -gskL -o /dev/null -w '%{http_code} %{http_connect}' --connect-timeout 5 --max-time 20 -H "Accept: $types" "$@" || true)
  tunnel=${code#* }
  code=${code% *}
}

look_up() {
  missing='' silent='' route='' answered=''
  for place in $places; do
    root=${place%|*} proxy=${place#*|}
    # Plain HTTP is only the fallback of a place that does not speak HTTPS.
    [ "$root" != "http://${answered#https://}" ] || continue
    ask --head "$root/$repository/manifests/$version?ns=$registry"
    case $code:$proxy in
      404:*)
        if [ "$certainty" = guess ]; then
          ask "$root/$repository/tags/list?ns=$registry"
          [ "$code" = 404 ] || return 0
        fi
        missing=yes answered=$root
        ;;
      000:* | 407:?* | 50[234]:?*)
        silent=yes
        [ "$code" != 000 ] || code=$tunnel
        case $code:$proxy in
          *: | 200:*) route=${proxy:+ through the proxy $proxy} ;;
          000:*) route=" through the proxy $proxy, which cannot be reached" ;;
          407:*) route=" through the proxy $proxy, which refuses the login (HTTP 407)" ;;
          *) route=" through the proxy $proxy (HTTP $code)" ;;
        esac
        continue
        ;;
      *) return 0 ;;
    esac
    silent=''
  done
  if [ -z "$silent" ]; then
    echo "the image $image is missing"
  else
    echo "the registry $registry does not answer$route${missing:+, and $image is missing wherever else it is looked for}"
  fi
}

set -f
echo "$images" | {
  while read -r image registry repository version certainty settings places; do
    wanted=$image
    [ "$certainty" = exact ] || wanted=$registry/$repository:
    case $present in *"$wanted"*) continue ;; esac
    mirrors=/etc/containerd/certs.d/$registry/hosts.toml
    [ -e "$mirrors" ] || mirrors=/etc/containerd/certs.d/_default/hosts.toml
    if [ "$settings" = plain ] && [ -e "$mirrors" ] && ! grep -q '^# Managed by trueup' "$mirrors"; then continue; fi
    look_up &
  done
  wait
} | sort -u
