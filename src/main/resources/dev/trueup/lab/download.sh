# shellcheck shell=sh

# mirror_file SITE PATH CHECKSUM_PATH: copies a file and its checksum file into the mirror, if they agree.
mirror_file() {
  curl --fail --silent --show-error --location --retry 3 --output "$SCRATCH/file" "$1/$2"
  curl --fail --silent --show-error --location --retry 3 --output "$SCRATCH/checksum" "$1/$3"
  if ! grep -q "$(digest_of "$SCRATCH/file")" "$SCRATCH/checksum"; then
    echo "$1/$2 does not match its published checksum" >&2
    exit 1
  fi
  install -D "$SCRATCH/file" "$MIRROR/$2"
  install -D -m 644 "$SCRATCH/checksum" "$MIRROR/$3"
}
