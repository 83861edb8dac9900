# shellcheck shell=sh
# A root folder for Squid. Installed on the machine, the package would start listening there.
debian_tree extract trixie "$SCRATCH/tree" squid
mv "$SCRATCH/tree/usr" "$OUT/"
cd "$OUT" || exit
rm -rf usr/share/doc usr/share/man usr/share/perl* usr/lib/*/gconv usr/lib/*/perl*
# Unpacking runs no maintainer script, so what an installation makes is missing.
for directory in lib lib64; do
  [ ! -d "usr/$directory" ] || ln -s "usr/$directory" "$directory"
done
mkdir dev etc state
echo 'proxy:x:13:13::/:/bin/false' >etc/passwd
echo 'proxy:x:13:' >etc/group
chmod 755 .
