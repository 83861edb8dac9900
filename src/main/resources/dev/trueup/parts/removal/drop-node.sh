# shellcheck shell=sh
# kubelet.conf goes last, since it is what shows that there is something to take away.
systemctl --quiet disable --now trueup-network 2>/dev/null || true
for path in /etc/systemd/system/trueup-network.service /etc/trueup/network.sh /etc/trueup/network.env /etc/trueup/routes \
  /etc/cni/net.d/10-trueup.conflist; do
  release "$path"
done
systemctl daemon-reload
reset_network
rm -f /var/lib/kubelet/pki/kubelet-client-*.pem /etc/kubernetes/bootstrap-kubelet.conf /etc/kubernetes/kubelet.conf
