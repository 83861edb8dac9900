# shellcheck shell=sh
# containerd, runc and the CNI plugins, as released.
file=containerd/containerd/releases/download/v$CONTAINERD/containerd-$CONTAINERD-linux-$ARCH.tar.gz
mirror_file "$RELEASES_SITE" "$file" "$file.sha256sum"
directory=opencontainers/runc/releases/download/v$RUNC
mirror_file "$RELEASES_SITE" "$directory/runc.$ARCH" "$directory/runc.sha256sum"
file=containernetworking/plugins/releases/download/v$CNI/cni-plugins-linux-$ARCH-v$CNI.tgz
mirror_file "$RELEASES_SITE" "$file" "$file.sha256"
