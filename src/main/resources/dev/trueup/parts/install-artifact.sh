# shellcheck shell=sh disable=SC2154
# Takes an artifact from $url, or from standard input without one, and moves its programs into $folder.
mkdir -p "$folder"
rm -rf "$folder/.trueup-$name".*
work=$(mktemp -d "$folder/.trueup-$name.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir "$work/programs"

wanted=$(wanted_digest)
if [ -n "$url" ]; then
  download --retry 2 -o "$work/artifact" --url "$url"
else
  # Hashed from the disk, so that a full disk shows too.
  cat >"$work/artifact"
fi
actual=$(sha256sum <"$work/artifact")
if [ "${actual%% *}" != "$wanted" ]; then
  echo "$file_name arrived with SHA-256 ${actual%% *} instead of $wanted" >&2
  exit 1
fi

if [ -z "$last_program" ]; then
  last_program=$name
  chmod 755 "$work/artifact"
  mv "$work/artifact" "$work/programs/$name"
else
  mkdir "$work/unpacked"
  tar -xzf "$work/artifact" --no-same-owner -C "$work/unpacked"
  find "$work/unpacked" -type f -perm -100 -exec mv -t "$work/programs" {} +
  [ -f "$work/programs/$last_program" ] || {
    echo "$file_name holds no program named $last_program" >&2
    exit 1
  }
fi
# A program for another architecture or a newer C library must not replace one that works.
"$work/programs/$last_program" --help >/dev/null </dev/null 2>"$work/complaint" || {
  echo "$last_program from $file_name does not run on this host: $(tail -n 2 "$work/complaint")" >&2
  exit 1
}
sync "$work/programs"/*

place() {
  claim "$folder/$1"
  mv -f "$work/programs/$1" "$folder/$1"
}
for program in "$work/programs"/*; do
  [ "${program##*/}" = "$last_program" ] || place "${program##*/}"
done
place "$last_program"
