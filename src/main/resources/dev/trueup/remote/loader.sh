# shellcheck shell=sh
# Reads one parcel from standard input, not a byte more, and runs it only if it arrived whole. $1 is the marker.
# Whatever precedes the marker is dropped: a password that sudo did not ask for.
# This passes through the login shell as one line, so: no single quote, backslash or exclamation mark.
until [ "${trueup_word-}" = "$1" ]; do read -r trueup_word trueup_size || exit 125; done
trueup_text=$(dd bs="$trueup_size" count=1 iflag=fullblock 2>/dev/null)
case $trueup_text in *"#$1:whole") eval "$trueup_text" ;; *) exit 125 ;; esac
