# shellcheck shell=sh
# Functions that make images and put them into the lab's registry.

digest_of() { sha256sum <"$1" | cut -d ' ' -f 1; }

registry_curl() { nsenter --net="$NETNS" curl --fail --silent --show-error --noproxy '*' "$@"; }

# push_image DIRECTORY NAME:TAG. The directory holds manifest.json and the blobs, each named by its digest.
push_image() {
  repository=http://$REGISTRY/v2/${2%:*}
  for blob in "$1"/*; do
    case ${blob##*/} in manifest.json | version) continue ;; esac
    upload=$(registry_curl --request POST --dump-header - "$repository/blobs/uploads/" | sed -n 's/^[Ll]ocation: //p' | tr -d '\r')
    registry_curl --upload-file "$blob" "$upload&digest=sha256:${blob##*/}"
  done
  kind=application/vnd.oci.image.manifest.v1+json
  if grep -q vnd.docker.distribution.manifest "$1/manifest.json"; then
    kind=application/vnd.docker.distribution.manifest.v2+json
  fi
  registry_curl --upload-file "$1/manifest.json" --header "Content-Type: $kind" "$repository/manifests/${2##*:}"
}

# add_blob DIRECTORY FILE MEDIA_TYPE: links the file into an image and prints its descriptor.
add_blob() {
  digest=$(digest_of "$2")
  ln "$2" "$1/$digest"
  printf '{"mediaType":"%s","digest":"sha256:%s","size":%s}' "$3" "$digest" "$(stat -c %s "$2")"
}

# make_image NAME:TAG CONFIG_MEMBER LAYER_TAR...: layers stay uncompressed, which spares every host the unzipping.
make_image() {
  reference=$1 member=$2 layers='' ids=''
  shift 2
  image=$(mktemp -d -p "$SCRATCH")
  for layer in "$@"; do
    descriptor=$(add_blob "$image" "$layer" application/vnd.oci.image.layer.v1.tar)
    layers=$layers${layers:+,}$descriptor
    ids=$ids${ids:+,}$(echo "$descriptor" | grep -o '"sha256:[0-9a-f]*"')
  done
  printf '{"os":"linux","architecture":"%s","rootfs":{"type":"layers","diff_ids":[%s]},"config":{"Env":["PATH=%s"],%s}}' \
    "$ARCH" "$ids" /usr/local/bin:/usr/sbin:/usr/bin:/bin "$member" >"$image.json"
  config=$(add_blob "$image" "$image.json" application/vnd.oci.image.config.v1+json)
  printf '{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":%s,"layers":[%s]}' \
    "$config" "$layers" >"$image/manifest.json"
  push_image "$image" "$reference"
  rm -r "$image"
}

# programs_layer TAR PROGRAM...: a layer with the programs in /usr/local/bin.
programs_layer() {
  tarball=$1
  shift
  tree=$(mktemp -d -p "$SCRATCH")
  install -D -t "$tree/usr/local/bin" "$@"
  tar -C "$tree" -cf "$tarball" usr
  rm -r "$tree"
}

# cluster_images KUBEADM: the official references of a release's images, and of the etcd that labs pin.
cluster_images() {
  "$1" config images list --kubernetes-version "v$VERSION" >"$SCRATCH/images"
  echo "registry.k8s.io/etcd:$ETCD_TAG" | sort -u - "$SCRATCH/images"
}
