${header}
apiVersion: trueup/v1
kind: Cluster
name: lab
kubernetes: ${version}
ssh:
${ssh}
hosts:
${hosts}
network:
  plugin: bridge
  pods: 10.244.0.0/16
  services: 10.96.0.0/12

# The lab has no route out, so everything comes from its own mirror and registry.
artifacts:
${artifacts}
  imageRepository: ${registry}
etcd:
  imageTag: ${etcdTag}

# The rest is for hosts that share a kernel and a disk with the machine.
containerd:
  install: ${install}
  registries:
    ${registry}: {insecure: true}
  config: |
    [plugins."${criPlugin}"]
    restrict_oom_score_adj = true
kubeProxy:
  mode: iptables
  config: {conntrack: {maxPerCore: 0}}
kubelet:
  config:
    imageGCHighThresholdPercent: 100
    evictionHard: {nodefs.available: 0%, imagefs.available: 0%}
kubeadm:
  ignorePreflightErrors: [SystemVerification]
