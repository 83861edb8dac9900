# shellcheck shell=sh
# One Kubernetes version's binaries and images, assembled from conda-forge.
conda_tree "$SCRATCH/conda" "kubernetes-server==$VERSION" "kubernetes-client==$VERSION"
built=$SCRATCH/conda/bin
published=$MIRROR/release/v$VERSION/bin/linux/$ARCH
for program in kubeadm kubelet kubectl; do
  install -D "$built/$program" "$published/$program"
  printf %s "$(digest_of "$published/$program")" >"$published/$program.sha256"
done

references=$(cluster_images "$published/kubeadm")
for official in $references; do
  short=${official##*/}
  name=${short%:*}
  case $name in
    pause) make_image "$short" '"Entrypoint":["pause"]' "$BUSYBOX_LAYER" "$LAYERS/pause.tar" ;;
    coredns) make_image "$short" '"Entrypoint":["coredns-compatible"]' "$BUSYBOX_LAYER" "$LAYERS/base.tar" "$LAYERS/coredns.tar" ;;
    etcd) make_image "$short" '"Cmd":["etcd"]' "$BUSYBOX_LAYER" "$LAYERS/base.tar" "$LAYERS/etcd.tar" ;;
    *)
      programs_layer "$SCRATCH/$name.tar" "$built/$name"
      make_image "$short" "\"Cmd\":[\"$name\"]" "$BUSYBOX_LAYER" "$LAYERS/base.tar" "$SCRATCH/$name.tar"
      ;;
  esac
done
echo "v$VERSION" >"$MIRROR/release/stable-${VERSION%.*}.txt"
