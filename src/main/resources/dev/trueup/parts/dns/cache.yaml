# CacheDesign adds the image, the Corefile and the probes.
apiVersion: v1
kind: ConfigMap
metadata: {name: trueup-dns-cache, namespace: kube-system}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: trueup-dns-cache
  namespace: kube-system
  labels: {k8s-app: trueup-dns-cache}
spec:
  selector:
    matchLabels: {k8s-app: trueup-dns-cache}
  updateStrategy: {type: RollingUpdate}
  template:
    metadata:
      labels: {k8s-app: trueup-dns-cache}
    spec:
      hostNetwork: true
      dnsPolicy: Default
      automountServiceAccountToken: false
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      containers:
        - name: cache
          args: [-conf, /etc/coredns/Corefile]
          resources:
            requests: {cpu: 25m, memory: 30Mi}
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/coredns, readOnly: true}
      volumes:
        - name: config
          configMap: {name: trueup-dns-cache}
