# shellcheck shell=sh
# Functions for the builds that take Debian packages.

# debian_tree VARIANT SUITE DIRECTORY PACKAGE,...
debian_tree() {
  # mmdebstrap ignores the machine's apt settings, so its mirror, proxy and policy are handed over.
  # shellcheck disable=SC2016
  archive=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | grep '^http' | head -n 1)
  apt-config dump | grep -E '^Acquire::(https?::|Check-)' >"$SCRATCH/apt.conf" || true
  mmdebstrap --mode=root --variant="$1" --include="$4" --aptopt="$SCRATCH/apt.conf" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
    "$2" "$3" "deb ${archive:-http://deb.debian.org/debian} $2 main"
  rm -f "$3/etc/apt/apt.conf.d/99mmdebstrap"
}
