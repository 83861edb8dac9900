kind: InitConfiguration
apiVersion: kubeadm.k8s.io/v1beta4
nodeRegistration:
  name: "@name@"
localAPIEndpoint:
  advertiseAddress: "@address@"
---
kind: ClusterConfiguration
apiVersion: kubeadm.k8s.io/v1beta4
controlPlaneEndpoint: "@address@:6443"
kubernetesVersion: "@version@"
imageRepository: "@registry@"
networking:
  podSubnet: 10.244.0.0/16
etcd:
  local:
    imageTag: "@etcdTag@"
---
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
evictionHard:
  imagefs.available: 0%
  nodefs.available: 0%
imageGCHighThresholdPercent: 100
---
kind: KubeProxyConfiguration
apiVersion: kubeproxy.config.k8s.io/v1alpha1
conntrack:
  maxPerCore: 0
