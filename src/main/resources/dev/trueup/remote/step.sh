# shellcheck shell=sh
# The two commands of a step's unit: "run NAME MARKER", and "finish", which systemd calls however the first ended.
folder=${0%/step}
case $1 in
  run)
    umask 022
    exec <"$folder/parcel" >"$folder/stdout" 2>"$folder/stderr"
    /bin/sh -c "$(cat "$folder/loader")" "$2" "$3"
    exit
    ;;
  finish)
    case ${SERVICE_RESULT-}:${EXIT_CODE-} in
      *:exited) code=$EXIT_STATUS ;;
      timeout:*) code=124 ;;
      *) code=143 ;;
    esac
    echo "$code" >"$folder/code"
    rm -rf "$folder"
    ;;
esac
