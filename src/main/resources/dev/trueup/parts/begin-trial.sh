# shellcheck shell=sh disable=SC2154
# Keeps a component's last healthy files. The record's "list" has a line "ours|theirs|absent PATH" for each file.
healthy=$ledger/healthy/$component

save_healthy() {
  mkdir -p "$ledger/healthy"
  chmod 700 "$ledger"
  saving=$(mktemp -d "$healthy.XXXXXX")
  for path in $trial_files; do
    if [ -f "$path" ]; then
      mkdir -p "$saving${path%/*}"
      cp -p "$path" "$saving$path"
      sync "$saving$path"
      if grep -qsxF "$path" "$ledger/installed"; then echo "ours $path"; else echo "theirs $path"; fi
    else
      echo "absent $path"
    fi
  done >"$saving/list"
  echo "$trial_release" >"$saving/release"
  sync "$saving/list" "$saving/release"
  # A link is swapped in one step, so there is always one whole record.
  ln -s "${saving##*/}" "$saving/link"
  mv -fT "$saving/link" "$healthy"
  for older in "$healthy".*; do
    [ "$older" = "$saving" ] || rm -rf "$older"
  done
}

# Files of another Kubernetes release would be a downgrade, not a way back.
differs_from_healthy() {
  [ "$(cat "$healthy/release" 2>/dev/null)" = "$trial_release" ] || return 1
  while read -r owner path; do
    if [ "$owner" = absent ]; then
      [ ! -e "$path" ] || return 0
    elif [ ! -f "$path" ] || [ "$(cksum <"$path")" != "$(cksum <"$healthy$path")" ]; then
      return 0
    fi
  done <"$healthy/list"
  return 1
}

restore_healthy() {
  while read -r owner path; do
    case $owner in
    ours) claim "$path" ;;
    *) ! grep -qsxF "$path" "$ledger/installed" || release "$path" ;;
    esac
    if [ "$owner" = absent ]; then
      rm -f "$path"
    else
      # The kubelet ignores manifests whose names start with a dot.
      restored=${path%/*}/.trueup-new-${path##*/}.tmp
      mkdir -p "${path%/*}"
      cp --preserve=mode,ownership "$healthy$path" "$restored"
      sync "$restored"
      mv -f "$restored" "$path"
    fi
  done <"$healthy/list"
}

[ "$in_force" = false ] || save_healthy
