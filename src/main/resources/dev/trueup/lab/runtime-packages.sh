# shellcheck shell=sh
# containerd 2, runc and the CNI plugins from Debian unstable, in the form of their upstream releases. Each is
# published under its true version and under trueup's default, so that a file which names no version works.
tree=$SCRATCH/sid
debian_tree extract sid "$tree" containerd,runc,containernetworking-plugins

# publish FILE PATH CHECKSUM_NAME
publish() {
  install -D "$1" "$MIRROR/$2"
  (cd "$MIRROR/${2%/*}" && sha256sum "${2##*/}" >"$3")
}

# true_version PROGRAM: running it on a host's disk also shows that unstable's build still works there.
true_version() {
  mount --bind "$1" "$HOST_ROOT/usr/bin/true"
  chroot "$HOST_ROOT" /usr/bin/true --version >"$SCRATCH/version" 2>&1 || { cat "$SCRATCH/version" >&2; exit 1; }
  umount "$HOST_ROOT/usr/bin/true"
  head -n 1 "$SCRATCH/version" | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1
}

tar -C "$tree/usr" -I 'gzip -1' -cf "$SCRATCH/containerd.tgz" bin/containerd bin/containerd-shim-runc-v2 bin/ctr
actual=$(true_version "$tree/usr/bin/containerd")
for version in $actual "$CONTAINERD"; do
  name=containerd-$version-linux-$ARCH.tar.gz
  publish "$SCRATCH/containerd.tgz" "containerd/containerd/releases/download/v$version/$name" "$name.sha256sum"
done

actual=$(true_version "$tree/usr/sbin/runc")
for version in $actual "$RUNC"; do
  publish "$tree/usr/sbin/runc" "opencontainers/runc/releases/download/v$version/runc.$ARCH" runc.sha256sum
done

# Debian's plugins do not know their version; their changelog does.
tar -C "$tree/usr/lib/cni" -I 'gzip -1' -cf "$SCRATCH/cni.tgz" .
actual=$(zcat "$tree/usr/share/doc/containernetworking-plugins/changelog.Debian.gz" | sed -n '1s/^[^(]*(\([0-9.]*\).*/\1/p')
for version in $actual "$CNI"; do
  name=cni-plugins-linux-$ARCH-v$version.tgz
  publish "$SCRATCH/cni.tgz" "containernetworking/plugins/releases/download/v$version/$name" "$name.sha256"
done
