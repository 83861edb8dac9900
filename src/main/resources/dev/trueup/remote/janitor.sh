# shellcheck shell=sh
# Outlives trueup by a moment, however that ends: stops its ssh masters and removes its folder, $1.
# Each line of input lists the masters that are alive.
trap '' HUP INT TERM
masters=
while read -r line; do masters=$line; done
for pid in $masters; do kill "$pid"; done
rm -rf "$1"
