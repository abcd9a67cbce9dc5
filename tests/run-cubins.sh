#!/bin/bash
# Takes each file of IR to a cubin for each architecture, through a service and a separate node.
# Fortran goes through flang's front end first. Prints a line for each file: CUBIN, REFUSED (with an
# error at a line), EMPTY (it has no device code), FAIL or NOIR, and the errors on stderr. It runs
# the acckiln on the PATH.
# A file that says "! NO-DEVICE: why" is expected to be refused, and then shows as EXCUSED.
# ARCHITECTURES is "sm_80 sm_90 sm_120" by default, and JOBS, the files at once, is 1.
set -uo pipefail
if [ $# -lt 1 ]; then
    echo "usage: $0 FILE|FOLDER..." >&2
    exit 2
fi
"$(dirname "$0")/tools/cuda-tool" ptxas >/dev/null || exit
. "$(dirname "$0")/tools/servers.sh"
start_server gpu-node
start_server serve --cache "$work/cache.db" --gpu-node "$url"
include=$(dirname "$(realpath "$(command -v acckiln)")")/../lib/acckiln/include

build() {
    local ir=$1 own architecture status
    own=$(mktemp -d -p "$work")
    if [[ $ir != *.mlir ]]; then
        ir=$own/in.mlir
        flang-22 -fc1 -fopenacc -emit-hlfir -w -I "$include" -module-dir "$own" "$1" -o "$ir" ||
            { echo "NOIR $1"; return; }
    fi
    for architecture in ${ARCHITECTURES:-sm_80 sm_90 sm_120}; do
        status=$(curl -sS --data-binary "@$ir" -o "$own/reply" -w '%{http_code}' \
            "$url/v1/compile?pipeline=device&emit=cubin&arch=$architecture")
        [ "$status" = 200 ] && [ "$(head -c 4 "$own/reply")" = $'\x7fELF' ] && continue
        jq -r .detail "$own/reply" >&2
        if [ "$status" = 422 ] && grep -q 'the module has no device code' "$own/reply"; then
            echo "EMPTY $1"
        elif [ "$status" != 422 ] ||
            ! jq -e 'any(.diagnostics[]; .severity == "error" and .line > 0)' "$own/reply" >/dev/null; then
            echo "FAIL $1 ($architecture: status $status)"
        elif grep -q '^! NO-DEVICE' "$1"; then
            echo "EXCUSED $1"
        else
            echo "REFUSED $1"
        fi
        return
    done
    echo "CUBIN $1"
}
export -f build
export work url include

find "$@" -maxdepth 1 -type f -regex '.*\.\(mlir\|[fF]\|[fF][0-9][0-9]\)' -print0 | sort -z |
    xargs -0 -r -n 1 -P "${JOBS:-1}" bash -c 'build "$1"' - | tee "$work/results"
built=$(grep -c ^CUBIN "$work/results") total=$(wc -l <"$work/results")
echo "$built of $total gave cubins"
[ "$built" -gt 0 ] && ! grep -qvE '^(CUBIN|EMPTY|EXCUSED) ' "$work/results"
