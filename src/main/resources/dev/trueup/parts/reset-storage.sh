# shellcheck shell=sh
# mounts_below FOLDER: the mount points strictly inside it, deepest first.
mounts_below() {
  awk -v prefix="$1/" 'index($5, prefix) == 1 { print $5 }' /proc/self/mountinfo | sort -r | sed 's/\\/\\0/g' |
    while read -r escaped; do printf '%b\n' "$escaped"; done
}

# unmount_below FOLDER: never lazily, because a busy mount is data in use.
unmount_below() {
  [ -d "$1" ] || return 0
  folder=$(readlink -f "$1")
  # Otherwise unmounting a volume's submount would unmount its source as well.
  mounts_below "$folder" | while IFS= read -r point; do mount --make-rprivate "$point" || true; done
  mounts_below "$folder" | while IFS= read -r point; do umount "$point" || true; done
  refuse_mounts "$folder"
}

refuse_mounts() {
  left=$(mounts_below "$1")
  [ -z "$left" ] || {
    echo "stopped, so as not to delete data on what is still mounted; unmount it and run the command again:"
    echo "$left"
    exit 1
  }
}

# wipe FOLDER: removes it, or empties it if it is itself a mount point or a link.
wipe() {
  [ -d "$1" ] || return 0
  folder=$(readlink -f "$1")
  refuse_mounts "$folder"
  find "$folder" -xdev -mindepth 1 -maxdepth 1 ! -name lost+found -exec rm -rf --one-file-system {} +
  rmdir "$1" 2>/dev/null || true
}
