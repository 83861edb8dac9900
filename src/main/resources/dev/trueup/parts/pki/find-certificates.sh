# shellcheck shell=sh
# Reports each PEM block under /etc/kubernetes: a certificate in base64, and anything else as "other".
if [ -d /etc/kubernetes ]; then
  # The program is awk's to expand.
  # shellcheck disable=SC2016
  find /etc/kubernetes/ -maxdepth 5 \( -name trueup-discarded -o -name '.trueup-*' -o -name tmp -o -name '*[[:cntrl:]]*' \) -prune -o \
    -type f \( -name '*.crt' -o -name '*.pem' \) -size -65k -printf 'reading\tpem-written %p\t%T@\n' -exec awk '
    { sub(/\r$/, "") }
    FNR == 1 || /^-----BEGIN / { wanted = /^-----BEGIN CERTIFICATE-----$/; body = "" }
    /^-----END / { printf "reading\tpem %s\t%s\n", FILENAME, wanted ? body : "other"; wanted = 0 }
    wanted && !/^-----/ { body = body $0 }' {} + 2>/dev/null || true
fi
