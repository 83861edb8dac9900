# shellcheck shell=sh disable=SC2154
# containerd starts happily with a CRI plugin that refused its configuration, so the plugin is what is asked about.
cri_loaded() {
  command -v ctr >/dev/null || return 0
  ctr --connect-timeout 2s plugins ls 2>/dev/null | awk '$1 == "io.containerd.grpc.v1" && $2 == "cri" && $NF == "ok" { ok = 1 } END { exit !ok }'
}
if ! await "$patience" cri_loaded; then
  echo "containerd's CRI plugin did not load"
  journalctl --no-pager --quiet -o cat -n 200 -u containerd | grep -E 'level=(warning|error|fatal)|^containerd:' | tail -n 8
  exit 1
fi
