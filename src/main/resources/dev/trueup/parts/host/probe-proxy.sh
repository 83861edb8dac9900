# shellcheck shell=sh disable=SC2154
dnf_proxy | report_lines dnf-proxy

package_sources() {
  if command -v apt-get >/dev/null; then
    grep -hsv '^[[:space:]]*#' /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources \
      /etc/apt/mirrors/*.list
  else
    # A repository that is off, or that names a proxy of its own, does not depend on dnf's.
    cat /etc/yum.repos.d/*.repo 2>/dev/null | awk '
      function flush() { if (!exempt) print urls; urls = ""; exempt = 0 }
      /^\[/ { flush() }
      /^(proxy[ \t]*=|enabled[ \t]*=[ \t]*(0|[Ff]alse|no))/ { exempt = 1 }
      /^(baseurl|mirrorlist|metalink|[ \t]+http)/ { urls = urls " " $0 }
      END { flush() }'
  fi
}

if [ -n "$proxies" ]; then
  printf '%s\n' "$proxies" | {
    while read -r proxy; do
      case $(connects "$(echo "${proxy%:*}" | tr -d '[]')" "${proxy##*:}" 3) in
        refused | blocked) report proxy-unreachable "$proxy" ;;
      esac &
    done
    wait
  }
  package_sources | grep -oE 'https?://[^/[:space:]]+' | sed 's|//.*@|//|' | sort -u | report_lines package-source
fi
