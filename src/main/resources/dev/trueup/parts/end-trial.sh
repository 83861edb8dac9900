# shellcheck shell=sh disable=SC2154
restorable=false
! differs_from_healthy || restorable=true
if load; then
  save_healthy
  exit 0
fi
echo "$component did not come back"
explain || true
[ "$restorable" = true ] || exit 1
restore_healthy
restorable=false
if load >/dev/null 2>&1; then
  echo "its last healthy configuration is restored, and it runs again"
else
  echo "its last healthy configuration is restored, but it does not run with that either; see trueup doctor"
fi
exit 1
