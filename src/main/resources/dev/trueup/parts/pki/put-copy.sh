# shellcheck shell=sh disable=SC2154
# The file is somebody else's, so it keeps its owner and mode.
new=${path%/*}/.trueup-new-${path##*/}.tmp
rm -f "$new"
cp -a "$path" "$new"
[ ! -L "$new" ]
printf '%s' "$text" >"$new"
sync "$new"
mv -fT "$new" "$path"
