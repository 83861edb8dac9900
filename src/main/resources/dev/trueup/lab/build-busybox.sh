# shellcheck shell=sh
# The busybox:1 image. Its layer is kept, because assembled images stand on it.
tree=$SCRATCH/tree
install -D "$TOOLS/busybox" "$tree/bin/busybox"
for applet in $("$TOOLS/busybox" --list); do
  [ -e "$tree/bin/$applet" ] || ln -s busybox "$tree/bin/$applet"
done
install -d -m 1777 "$tree/tmp"
mkdir "$tree/etc"
printf 'root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n' >"$tree/etc/passwd"
tar -C "$tree" -cf "$OUT/layer.tar" .
make_image busybox:1 '"Cmd":["sh"]' "$OUT/layer.tar"
