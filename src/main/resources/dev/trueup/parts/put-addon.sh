# shellcheck shell=sh disable=SC2154
# Creates the add-on's objects of the kinds in $create and replaces those in $replace, as kubeadm renders them.
print_addon "$addon" >"$kubeadm_work/addon.yaml"

of_kind() {
  awk -v wanted="kind: $1" '
    function flush() { if (keep) printf "---\n%s", text; text = ""; keep = 0 }
    $0 == "---" { flush(); next }
    { text = text $0 "\n"; if ($0 == wanted) keep = 1 }
    END { flush() }' "$kubeadm_work/addon.yaml"
}

# send VERB KINDS: in the order of the list, in which the pods' owner comes last.
send() {
  [ -n "$2" ] || return 0
  for kind in $2; do
    if [ "$1 $kind" = "replace Deployment" ] && [ -n "$keep" ]; then
      echo ---
      of_kind "$kind" | kube patch --local -f - --patch "$keep" -o yaml
    else
      of_kind "$kind"
    fi
  done |
    kube --request-timeout 30s "$1" --validate=false --field-manager trueup -f -
}
send replace "$replace"
send create "$create"
