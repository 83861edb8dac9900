# shellcheck shell=sh
await 60 uncordon
