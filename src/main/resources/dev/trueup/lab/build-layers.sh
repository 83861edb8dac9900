# shellcheck shell=sh
# The layers that assembled images share across Kubernetes versions.
debian_tree extract trixie "$SCRATCH/base" iptables,nftables,conntrack
(
  cd "$SCRATCH/base" || exit
  rm -rf usr/share usr/lib/*/gconv
  # Unpacking runs no maintainer script, so the links that an installation makes are missing.
  for directory in lib lib64; do
    [ ! -d "usr/$directory" ] || ln -sfT "usr/$directory" "$directory"
  done
  for program in iptables ip6tables; do
    for suffix in '' -save -restore; do ln -sf xtables-nft-multi "usr/sbin/$program$suffix"; done
  done
  tar -cf "$OUT/base.tar" usr etc lib*
)

debian_tree extract trixie "$SCRATCH/etcd" etcd-server,etcd-client
programs_layer "$OUT/etcd.tar" "$SCRATCH"/etcd/usr/bin/etcd*

conda_tree "$SCRATCH/coredns" coredns
printf '#!/bin/sh\n%s' "$COREDNS_SCRIPT" >"$SCRATCH/coredns-compatible"
programs_layer "$OUT/coredns.tar" "$SCRATCH/coredns/bin/coredns" "$SCRATCH/coredns-compatible"

printf '#!/bin/sh\n%s' "$PAUSE_SCRIPT" >"$SCRATCH/pause"
programs_layer "$OUT/pause.tar" "$SCRATCH/pause"
