# shellcheck shell=sh disable=SC2154
# The link goes last, since it is what the next run judges by.
for address in $addresses; do
  systemctl stop "trueup-dns-address@$address.service" || true
  ip address flush dev lo to "$address"
  rm -f "/etc/systemd/system/multi-user.target.wants/trueup-dns-address@$address.service"
done
