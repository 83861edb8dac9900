# shellcheck shell=sh disable=SC2154
# Package names are single words.
# shellcheck disable=SC2086
set -- $packages
if [ "$manager" = dnf ]; then
  dnf install -y --setopt=install_weak_deps=False "$@"
else
  export DEBIAN_FRONTEND=noninteractive NEEDRESTART_MODE=l
  # A power cut may have left dpkg half-way, and a broken third-party source is no reason to stop.
  dpkg --configure -a || true
  apt-get -q update || true
  apt-get -q -o DPkg::Lock::Timeout=300 install -y --no-install-recommends --reinstall "$@"
  # Debian starts an HAProxy of its own, which has nothing to do.
  case " $* " in *' haproxy '*) systemctl --quiet disable --now haproxy || true ;; esac
fi
