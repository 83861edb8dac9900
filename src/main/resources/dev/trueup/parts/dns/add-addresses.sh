# shellcheck shell=sh disable=SC2154
systemctl daemon-reload
for address in $addresses; do
  systemctl --quiet enable "trueup-dns-address@$address.service"
  systemctl restart "trueup-dns-address@$address.service" || {
    show_unit "trueup-dns-address@$address.service"
    exit 1
  }
done
