# shellcheck shell=sh
install -D -m 644 /dev/stdin /etc/containerd/certs.d/@registry@/hosts.toml <<'END'
[host."http://@registry@"]
capabilities = ["pull", "resolve"]
END
cat >/etc/containerd/config.toml <<'END'
version = 2

[plugins."io.containerd.grpc.v1.cri"]
  restrict_oom_score_adj = true
  sandbox_image = "@pause@"
  cni = { bin_dir = "/usr/lib/cni" }
  registry = { config_path = "/etc/containerd/certs.d" }

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
  runtime_type = "io.containerd.runc.v2"
  options = { SystemdCgroup = true }
END
cat >/etc/systemd/system/kubelet.service <<'END'
[Install]
WantedBy=multi-user.target

[Service]
Restart=always
RestartSec=1
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/local/bin/kubelet $KUBELET_KUBEADM_ARGS \
  --config=/var/lib/kubelet/config.yaml \
  --kubeconfig=/etc/kubernetes/kubelet.conf \
  --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf
END
echo 1 >/proc/sys/net/ipv4/ip_forward
systemctl --quiet enable containerd kubelet
systemctl start containerd
