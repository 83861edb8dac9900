# shellcheck shell=sh
# Source this file and call find_java. It exports JAVA_HOME, or says how to get Java and fails.

# Reads the release file, because starting a JVM to ask it would double trueup's start-up time.
is_java_25() {
    [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
    while IFS='="' read -r java_key _ java_version _; do
        if [ "$java_key" = JAVA_VERSION ]; then
            [ "${java_version%%[!0-9]*}" -ge 25 ] 2>/dev/null
            return
        fi
    done <"$1/release"
    return 1
}

# Takes the first home that has the program $1 and is new enough.
pick_java_home() {
    java_program=$1
    shift
    for java_candidate; do
        if [ -x "$java_candidate/bin/$java_program" ] && is_java_25 "$java_candidate"; then
            export JAVA_HOME="$java_candidate"
            return 0
        fi
    done
    return 1
}

# find_java [javac]: with the argument, a runtime without a compiler is passed over.
find_java() {
    java_wanted=${1:-java}
    pick_java_home "$java_wanted" "${JAVA_HOME:-/nonexistent}" && return 0
    java_on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || java_on_path=/nonexistent
    pick_java_home "$java_wanted" "${java_on_path%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${XDG_CACHE_HOME:-${HOME:-}/.cache}/trueup/jdk/lib/jvm" \
        "${CONDA_PREFIX:-/nonexistent}/lib/jvm" "${HOME:-}"/.sdkman/candidates/java/* && return 0
    # A version manager's shim tells its home only when it runs.
    pick_java_home "$java_wanted" "$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')" &&
        return 0
    cat >&2 <<'EOF'
error: trueup needs a JDK, version 25 or later, and found none. Install one, or set JAVA_HOME:
  Debian 13, Ubuntu   sudo apt install openjdk-25-jdk-headless
  Fedora, RHEL        sudo dnf install java-25-openjdk-devel
  macOS               brew install openjdk@25
  conda               conda install -c conda-forge openjdk=25
  any system          https://adoptium.net/temurin/releases/?version=25
EOF
    return 1
}
