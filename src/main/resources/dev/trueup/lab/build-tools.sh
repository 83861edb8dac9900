# shellcheck shell=sh
# Programs that are unpacked rather than installed: Debian's docker-registry would start listening on the machine.
debian_tree extract trixie "$SCRATCH/tree" docker-registry,busybox-static
cp "$SCRATCH/tree/usr/bin/docker-registry" "$SCRATCH/tree/usr/bin/busybox" "$OUT/"
