# shellcheck shell=sh disable=SC2154
# Has a program parse its flags without starting: in $image it prints its version, and the kubelet misses its file.
set -f
IFS='
'
# Each line is one word.
# shellcheck disable=SC2086
set -- $words
if [ -n "$image" ]; then
  said=$(ctr -n k8s.io run --rm "$image" "trueup-flags-$$" "$@" --version 2>&1) && exit 0
  case $said in ctr:*) echo "$said; to go on unchecked, add Flags to kubeadm.ignorePreflightErrors" >&2 && exit 1 ;; esac
else
  said=$("$@" --config=/nonexistent 2>&1) || true
fi
printf '%s\n' "$said" | grep -m 1 -E 'unknown flag|not defined|invalid (argument|value) "|(unrecognized|cannot set) feature gate' | cut -c 1-400
