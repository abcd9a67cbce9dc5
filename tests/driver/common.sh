# Sourced by each test. Puts the built programs on PATH and moves to a scratch copy of project/.
set -eu
build=$1
tests=$(cd "$(dirname "$0")" && pwd)
PATH=$build/bin:$tests/../tools:$PATH
unset ACCKILN_URL ACCKILN_BASE_DIR ACCKILN_DEBUG ACCKILN_PIPELINE ACCKILN_OFFLOAD_ARCH ACCKILN_TRACE ACC_DEVICE_TYPE ACC_DEVICE_NUM FFLAGS MAKEFLAGS
export LC_ALL=C no_proxy='*'
work=$(mktemp -d)
background=
trap '[ -z "$background" ] || kill $background; rm -rf "$work"' EXIT
export XDG_CACHE_HOME="$work/caches"
cd "$work"
cp -R "$tests/../driver/project/." .

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# Skips the rest of the test if there is none.
needs_ptxas() { cuda-tool ptxas >/dev/null; }

# The command must succeed. Its output, and its errors, go to `out`.
succeeds() {
    "$@" >out 2>&1 || { cat out; fail "$*"; }
}

fails() {
    if "$@" >out 2>&1; then cat out; fail "succeeded: $*"; fi
}

is_silent() {
    succeeds "$@"
    [ ! -s out ] || { cat out; fail "not silent: $*"; }
}

# `out` must have exactly one line that matches.
says() {
    [ "$(grep -cE -- "$1" out)" -eq 1 ] || { cat out; fail "expected once: $1"; }
}

passes() {
    succeeds "$@"
    says '^ *PASS$'
}

# Polls until the command succeeds.
eventually() {
    for _ in $(seq 600); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "never happened: $*"
}
