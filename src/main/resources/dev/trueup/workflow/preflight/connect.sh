# shellcheck shell=sh disable=SC2154
# Prints "ADDRESS ANSWER" for each address.
for address in $addresses; do
  { echo "$address $(connects "$address" "$port" 4)"; } &
done
wait
