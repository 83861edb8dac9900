# The launcher validates this file once after a build, to record which classes a start needs.
name: warm-up
kubernetes: 1.34.3
ssh: {user: root, port: 22, key: ~/.ssh/id_ed25519}
hosts:
  - {name: cp1, address: 192.0.2.1, roles: [control-plane]}
  - {name: w1, address: 192.0.2.2, roles: [worker]}
kubelet:
  config: {maxPods: 110, evictionHard: {memory.available: 100Mi}}
containerd:
  registries:
    registry.example.com: {insecure: false}
  config: |
    [debug]
    level = "info"
