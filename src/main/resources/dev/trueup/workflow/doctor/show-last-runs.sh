# shellcheck shell=sh disable=SC2154
# Like show_container, but reaches back into the run before: a crashing container's newest log is often still empty.
# Log files are named by the kubelet, without spaces.
# shellcheck disable=SC2012
last_lines=$(ls -tr /var/log/pods/kube-system_"$name"-*/"$name"/*.log 2>/dev/null | tail -n 2 |
  xargs -r tail -q -n 15 2>/dev/null | tail -n 15 | cut -d ' ' -f 4- | cut -c 1-400)
if [ -n "$last_lines" ]; then
  printf 'last lines of %s:\n%s\n' "$name" "$last_lines"
else
  show_container "$name"
fi
