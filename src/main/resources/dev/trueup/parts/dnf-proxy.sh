# shellcheck shell=sh
# dnf has no folder for extra settings, so the proxy is two lines at the end of [main]: a mark, and the setting.
dnf_conf=/etc/dnf/dnf.conf
dnf_mark="# The next line is managed by trueup (format 1). The file's own mode is "

# dnf_proxy: prints the URL that trueup has set.
dnf_proxy() {
  [ ! -f "$dnf_conf" ] || awk -v mark="$dnf_mark" 'ours && sub(/^proxy=/, "") { print } { ours = index($0, mark) == 1 }' "$dnf_conf"
}

# set_dnf_proxy URL: an empty one takes the lines out, and gives the file its mode back.
set_dnf_proxy() {
  [ -n "$1" ] || grep -qsF "$dnf_mark" "$dnf_conf" || return 0
  [ -e "$dnf_conf" ] || install -D -m 644 /dev/null "$dnf_conf"
  dnf_mode=$(awk -v mark="$dnf_mark" 'index($0, mark) == 1 { print $NF; exit }' "$dnf_conf")
  [ -n "$dnf_mode" ] || dnf_mode=$(stat -L -c %a "$dnf_conf")
  dnf_new=$dnf_conf.trueup-new
  install -m 600 /dev/null "$dnf_new"
  # Through the environment, since arguments are public.
  URL=$1 awk -v mark="$dnf_mark" -v mode="$dnf_mode" '
    function add() { if (!added++ && ENVIRON["URL"] != "") print mark mode "\nproxy=" ENVIRON["URL"] }
    index($0, mark) == 1 { ours = 1; next }
    ours { ours = 0; if (/^proxy=/) next }
    /^\[/ { if (main) add(); main = /^\[main\]/ }
    { print }
    END { if (!main && !added && ENVIRON["URL"] != "") print "[main]"; add() }' "$dnf_conf" >"$dnf_new"
  case $1 in *@*) ;; *) chmod "$dnf_mode" "$dnf_new" ;; esac
  sync "$dnf_new"
  mv -f "$dnf_new" "$dnf_conf"
}
