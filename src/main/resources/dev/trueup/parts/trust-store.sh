# shellcheck shell=sh disable=SC2034
# The file from which the host's programs take their CAs: the RHEL family's, or else Debian's and Flatcar's.
live_bundle=/etc/ssl/certs/ca-certificates.crt
! command -v update-ca-trust >/dev/null || live_bundle=/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem

rebuild_trust_store() {
  if command -v update-ca-trust >/dev/null; then
    update-ca-trust extract
  else
    # Debian's tool leaves the links to a removed certificate behind.
    find /etc/ssl/certs -lname '*trueup-*' -xtype l -delete
    update-ca-certificates
  fi
  sync "$live_bundle"
}
