# shellcheck shell=sh disable=SC2154
# Reports "RESOURCE PROVIDER..." for each resource, and never a key.
[ "$known_keys" != "$saved_keys_file" ] || report encryption-lost yes
awk '
  function flush() { if (line ~ / /) printf "reading\tencryption\t%s\n", line; else if (line != "") edited = 1 }
  /^(#.*|apiVersion: apiserver.config.k8s.io\/v1|kind: EncryptionConfiguration|resources:|  providers:|)$/ { next }
  /^- resources: \[[a-z]+\]$/ { flush(); line = substr($3, 2, length($3) - 2); next }
  /^  - identity: [{][}]$/ { line = line " identity"; next }
  /^  - [a-z]+: [{]keys: \[[{]name: "[A-Za-z0-9._-]+", secret: "[A-Za-z0-9+\/]+="[}]\][}]$/ {
    split($0, quoted, "\""); line = line " " $2 quoted[2]; next
  }
  { edited = 1 }
  END { flush(); if (edited) print "reading\tencryption-edited\tyes" }' "$known_keys"
