# shellcheck shell=sh disable=SC2154
claim "$program"
ln -f "$staged" "$program.trueup-new"
mv -f "$program.trueup-new" "$program"
sync "${program%/*}"
