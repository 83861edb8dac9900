# shellcheck shell=sh disable=SC2154
# Prints the token, the endpoint and the CA, from which a worker makes its bootstrap kubeconfig.
token=$(kubeadm token create --kubeconfig /etc/kubernetes/admin.conf --ttl "$ttl" --description "$description")
echo "$token $endpoint $(base64 </etc/kubernetes/pki/ca.crt | tr -d '\n')"
