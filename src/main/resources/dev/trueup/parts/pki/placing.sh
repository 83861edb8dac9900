# shellcheck shell=sh
# Files are made ready out of sight and then renamed into place. What they replace is kept, so no key is ever deleted.
aside=/etc/kubernetes/trueup-discarded/$(date -u +%Y%m%dT%H%M%SZ)

set_aside() {
  [ -e "$1" ] || [ -L "$1" ] || return 0
  (umask 077 && mkdir -p "$aside${1%/*}")
  cp -a --backup=numbered "$1" "$aside${1%/*}/"
}

# make_ready PATH: takes its content from standard input, and leaves the waiting file's path in $ready.
make_ready() {
  ready=${1%/*}/.trueup-ready/${1##*/}
  mkdir -p "${1%/*}"
  (umask 077 && mkdir -p "${ready%/*}" && cat >"$ready")
  [ -s "$ready" ]
  case $1 in *.crt) chmod 644 "$ready" ;; esac
  set_aside "$1"
  [ ! -d "$1" ] || rm -r --one-file-system "$1"
}

# One process renames all of a folder's files, so a certificate and its key change within microseconds of each other.
place_ready() {
  for folder in /etc/kubernetes/pki/etcd /etc/kubernetes/pki /etc/kubernetes; do
    [ -d "$folder/.trueup-ready" ] || continue
    sync "$folder"/.trueup-ready/*
    mv -f "$folder"/.trueup-ready/* "$folder"
    rmdir "$folder/.trueup-ready"
    sync "$folder"
  done
}

rm -rf /etc/kubernetes/.trueup-ready /etc/kubernetes/pki/.trueup-ready /etc/kubernetes/pki/etcd/.trueup-ready
