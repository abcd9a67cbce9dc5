#!/bin/sh
# Builds and runs each Fortran program in a folder. A program passes if it exits with status 0.
# Prints a line for each, PASS, FAIL (with the status) or NOBUILD, and the output of those that did
# not pass on stderr. TIME_LIMIT is the seconds that one may run (default 60).
set -u
if [ $# -lt 2 ]; then
    echo "usage: $0 COMPILER FOLDER [OPTION...]" >&2
    exit 2
fi
compiler=$(realpath -s "$(command -v "$1")") && folder=$(realpath -e "$2") || exit 2
shift 2
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM
cd "$work" || exit 2
# flang puts local arrays on the stack, whatever their size.
ulimit -s "$(ulimit -H -s)"

passed=0 total=0
for source in "$folder"/*.[fF] "$folder"/*.[fF][0-9][0-9]; do
    [ -f "$source" ] || continue
    name=${source##*/} total=$((total + 1))
    if ! "$compiler" "$source" "$@" -o program >log 2>&1; then
        echo "NOBUILD $name"
    elif timeout "${TIME_LIMIT:-60}" ./program </dev/null >log 2>&1; then
        echo "PASS $name"
        passed=$((passed + 1))
        continue
    else
        echo "FAIL $name (status $?)"
    fi
    head -n 20 log >&2
done
echo "$passed of $total passed"
[ "$total" -gt 0 ] && [ "$passed" -eq "$total" ]
