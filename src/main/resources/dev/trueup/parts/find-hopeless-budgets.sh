# shellcheck shell=sh disable=SC2154
budgets=$(exhausted_budgets --all-namespaces)
printf '%s\n' "$budgets" | grep . | hopeless | while read -r namespace budget _; do
  guarded_pods "$namespace" "$budget" | sed "s|^|$namespace/$budget |"
done
