# shellcheck shell=sh disable=SC2154,SC2034
# Reports whether the kubelet serves a certificate of the cluster's CA, and the requests for one that are undecided.
case $node_address in *:*) api_address=[$node_address] ;; *) api_address=$node_address ;; esac
if curl -q -sg --noproxy '*' -o /dev/null --max-time 3 --cacert /etc/kubernetes/pki/ca.crt --capath /nonexistent \
  "https://$api_address:$port/healthz" 2>/dev/null; then
  report serves-signed yes
fi
if [ "$lists_requests" = true ] && command -v kubectl >/dev/null; then
  kube_cache=$(mktemp -d /run/trueup-read.XXXXXX)
  trap 'rm -rf "$kube_cache"' EXIT
  answers "https://$api_address:6443/readyz" 2>/dev/null || exit 0
  kube --request-timeout 10s get certificatesigningrequests --field-selector spec.signerName=kubernetes.io/kubelet-serving \
    -o 'jsonpath={range .items[*]}{.status.conditions[0].type} {@}{"\n"}{end}' 2>/dev/null |
    sed -n 's/^ /reading\tserving-request\t/p'
fi
