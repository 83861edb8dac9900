# shellcheck shell=sh
# drop_chains BACKEND RULES PATTERN: removes the chains whose TABLE:CHAIN matches, the jumps to them, and no other rule,
# in one transaction for each table. RULES is what BACKEND-save has printed.
drop_chains() {
  removal=$(printf '%s\n' "$2" | awk -v doomed="^($3)\$" '
    /^\*/ { table = substr($0, 2); flush = ""; jumps = ""; drop = "" }
    /^:/ && (table $1) ~ doomed { flush = flush $1 " - [0:0]\n"; drop = drop "-X " substr($1, 2) "\n" }
    /^-A / && (table ":" $2) !~ doomed && ($(NF - 1) == "-j" || $(NF - 1) == "-g") && (table ":" $NF) ~ doomed {
      jumps = jumps "-D" substr($0, 3) "\n"
    }
    $0 == "COMMIT" && flush != "" { printf "*%s\n%s%s%sCOMMIT\n", table, flush, jumps, drop }')
  [ -z "$removal" ] || printf '%s\n' "$removal" | "$1-restore" -w --noflush
}
