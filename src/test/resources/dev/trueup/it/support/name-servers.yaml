apiVersion: v1
kind: Namespace
metadata: {name: outside}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: name-servers, namespace: outside}
data:
  Corefile: |
    .:5301 {
        hosts {
            192.0.2.1 far.example
        }
    }
    .:5302 {
        hosts {
            192.0.2.2 far.example
        }
    }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: name-servers, namespace: outside}
spec:
  selector: {matchLabels: {app: name-servers}}
  template:
    metadata: {labels: {app: name-servers}}
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers:
        - name: server
          image: ${image}
          args: [-conf, /etc/coredns/Corefile]
          volumeMounts: [{name: config, mountPath: /etc/coredns}]
      volumes: [{name: config, configMap: {name: name-servers}}]
