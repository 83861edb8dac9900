#!/bin/sh
# Passes a question of ssh to trueup, which holds the other ends of ssh's standard error and input.
printf 'trueup-asks %s %s\n' "$PPID" "$(printf %s "$1" | tr '\r\n' '  ')" >&2
IFS= read -r answer || exit 1
printf '%s\n' "$answer"
