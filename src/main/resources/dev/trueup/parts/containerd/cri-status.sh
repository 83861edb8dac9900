# shellcheck shell=sh
# cri_status: prints ok or error, and nothing while containerd does not answer. containerd starts happily with a CRI
# plugin that refused its configuration, so the plugin is what is asked about.
cri_status() {
  command -v ctr >/dev/null || { echo ok; return; }
  timeout 10 ctr --connect-timeout 2s plugins ls 2>/dev/null | awk '$1 == "io.containerd.grpc.v1" && $2 == "cri" { print $NF }'
}
