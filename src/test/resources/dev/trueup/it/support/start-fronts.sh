# shellcheck shell=sh
# Makes four CAs with a server certificate each for $address, and starts HAProxy on the configuration in standard input.
mkdir -p /var/fronts && cd /var/fronts || exit
cat >haproxy.cfg
for ca in a b c d; do
  new_key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
  # The options are plain words.
  # shellcheck disable=SC2086,SC2154
  openssl req -x509 $new_key -subj "/CN=front $ca" -keyout "ca-$ca.key" -out "ca-$ca.pem" &&
    openssl req -x509 $new_key -subj /CN=front -CA "ca-$ca.pem" -CAkey "ca-$ca.key" -keyout "$ca.pem.key" -out "$ca.pem" \
      -addext "subjectAltName=IP:$address" -addext basicConstraints=CA:FALSE
done
systemd-run --quiet --unit fronts --service-type notify haproxy -Ws -f /var/fronts/haproxy.cfg
