# shellcheck shell=sh
# The record from which reset knows what to take away and what to put back. The folder's name is its format version.
ledger=/var/lib/trueup/v1

# claim PATH: notes that the path is trueup's, after saving whatever somebody else had there.
claim() {
  mkdir -p "$ledger"
  chmod 700 "$ledger"
  ! grep -qsxF "$1" "$ledger/installed" || return 0
  if [ -e "$1" ] || [ -L "$1" ]; then
    mkdir -p "$ledger/replaced${1%/*}"
    cp -a "$1" "$ledger/replaced$1"
    [ -L "$1" ] || sync "$ledger/replaced$1"
  fi
  echo "$1" >>"$ledger/installed"
  sync "$ledger/installed"
}

# release PATH: removes a file, and puts back the one that it replaced.
release() {
  if [ -e "$ledger/replaced$1" ] || [ -L "$ledger/replaced$1" ]; then
    mkdir -p "${1%/*}"
    mv -f "$ledger/replaced$1" "$1"
  else
    rm -f "$1"
  fi
  [ ! -f "$ledger/installed" ] || {
    grep -vxF "$1" "$ledger/installed" >"$ledger/installed.$$" || true
    mv "$ledger/installed.$$" "$ledger/installed"
  }
}

# put PATH TEXT UMASK: replaces a file in one step, so that not even a power cut leaves half of it.
put() {
  mkdir -p "${1%/*}"
  claim "$1"
  put_new=${1%/*}/.trueup-new-${1##*/}.tmp
  rm -f "$put_new"
  (
    umask "$3"
    printf '%s' "$2" >"$put_new"
  )
  sync "$put_new"
  mv -f "$put_new" "$1"
}
