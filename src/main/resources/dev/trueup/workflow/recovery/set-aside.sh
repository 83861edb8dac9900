# shellcheck shell=sh
stamp=$(date -u +%Y%m%dT%H%M%SZ)

# set_aside PATH: moves it, if it exists, to where apply keeps what it has replaced.
set_aside() {
  [ -e "$1" ] || [ -L "$1" ] || return 0
  (umask 077 && mkdir -p "/etc/kubernetes/trueup-discarded/$stamp${1%/*}")
  mv "$1" "/etc/kubernetes/trueup-discarded/$stamp$1"
}
