# shellcheck shell=sh disable=SC2154
# Prints the answer of etcd's gateway as it comes.
curl -q -fsSg --noproxy '*' --connect-timeout 5 --speed-limit 1 --speed-time "$silence" \
  --cacert "$ca_file" --cert "$cert_file" --key "$key_file" -d '{}' --url "$endpoint/v3/maintenance/$request"
