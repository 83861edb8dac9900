# shellcheck shell=sh disable=SC2154
# The master's own session, as the login user: reports how to become root, then lives as long as trueup's pipe.
export LC_ALL=C

find_root() {
  if [ "$(id -u)" = 0 ]; then
    echo ALREADY
  elif ! command -v sudo >/dev/null; then
    echo 'sudo: not found'
  elif answer=$(sudo -k -n /usr/bin/env true 2>&1 </dev/null); then
    echo SUDO
  else
    printf '%s\n' "$answer" | tr '\n' ' '
    echo
    IFS= read -r password || exit
    # sudo gets one line and no more, so a wrong password is tried once.
    if answer=$(printf '%s\n' "$password" | sudo -k -S -p '' /usr/bin/env true 2>&1); then
      echo SUDO_WITH_PASSWORD
    else
      printf '%s\n' "$answer" | tr '\n' ' '
      echo
    fi
  fi
}

echo "$marker:begin"
echo "${SSH_CONNECTION-}"
find_root
exec cat >/dev/null
