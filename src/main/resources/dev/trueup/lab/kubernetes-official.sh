# shellcheck shell=sh
# One Kubernetes version's binaries and images, as released.
directory=release/v$VERSION/bin/linux/$ARCH
for program in kubeadm kubelet kubectl; do
  mirror_file "$BINARIES_SITE" "$directory/$program" "$directory/$program.sha256"
done

case $IMAGES_SITE in https://*) tls=true ;; *) tls=false ;; esac
references=$(cluster_images "$MIRROR/$directory/kubeadm")
for official in $references; do
  skopeo copy --quiet --retry-times 3 --remove-signatures --src-tls-verify=$tls \
    "docker://${IMAGES_SITE#*://}/${official#*/}" "dir:$SCRATCH/image"
  # Under any other repository kubeadm looks for coredns/coredns as plain coredns.
  push_image "$SCRATCH/image" "${official##*/}"
  rm -r "$SCRATCH/image"
done
echo "v$VERSION" >"$MIRROR/release/stable-${VERSION%.*}.txt"
