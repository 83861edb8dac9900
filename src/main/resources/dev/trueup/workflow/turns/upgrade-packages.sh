# shellcheck shell=sh disable=SC2154
if command -v apt-get >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive NEEDRESTART_MODE=l
  dpkg --configure -a
  apt-get -q -o APT::Update::Error-Mode=any update
  apt-get -q -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold \
    upgrade -y --with-new-pkgs
else
  dnf upgrade -y
fi
