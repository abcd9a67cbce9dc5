# What the benchmarks share. BUILD names the build folder, if it is not build/.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
"$root/scripts/setup" bench >&2
build=${BUILD:-$root/build}
PATH=$build/bin:$PATH
export LC_ALL=C
. "$root/tests/tools/servers.sh"

give_up() { cat "$work/log" >&2 && exit 1; }

# usage: row MEASURE CASE UNIT NUMBER OTHER
# One line of results, which ends in NUMBER / OTHER. Two spaces or more part its columns.
row() {
    awk 'BEGIN { printf "%-16s  %-60s  %10.2f  %10.2f  %-3s  %7.2f\n",
                 ARGV[1], ARGV[2], ARGV[4], ARGV[5], ARGV[3], ARGV[4] / ARGV[5] }' "$@"
}

# usage: milliseconds RUNS [HYPERFINE'S OPTION...] COMMAND
# The median time of the whole process.
milliseconds() {
    hyperfine --shell=none --style none --export-csv "$work/times.csv" -n it --runs "$@" 2>>"$work/log" || give_up
    awk -F, 'NR == 2 { print $4 * 1000 }' "$work/times.csv"
}

# Of the numbers in the standard input, one a line.
median() { sort -g | awk '{ numbers[NR] = $1 } END { print numbers[int((NR + 1) / 2)] }'; }

# usage: measure FEWEST COMMAND...
# Sets $mebibytes from a first run, and $time from as many more as fill 0.1 s, or FEWEST. Fails if
# the command does, or reports an error, or takes 10 s.
measure() {
    local command=("${@:2}") runs
    timeout 10 /usr/bin/time -o "$work/first" -f '%M %e' "${command[@]}" >/dev/null 2>"$work/log" &&
        ! grep -q 'error:' "$work/log" || return 1
    read -r mebibytes runs < <(awk -v fewest="$1" '{ runs = int(0.1 / ($2 + 0.004))
        print $1 / 1024, (runs > fewest ? runs : fewest) }' "$work/first")
    time=$(milliseconds "$runs" "${command[*]@Q}") || exit
}

# usage: module SHAPE COUNT
# The path of flang's IR for a shape of bench/make-source, or for COUNT bytes of the shape `code`.
# It is kept in the build folder, since flang takes longer to make it than we take to measure it.
module() {
    local path=$build/bench/$1-$2.mlir
    if [ ! -f "$path" ] || [ "$(find "$root"/bench/make-* "$root/tests/programs" -newer "$path")" ]; then
        if [ "$1" = code ]; then
            "$root/bench/make-module" "$2" >"$work/new.mlir"
        else
            "$root/bench/make-source" "$1" "$2" >"$work/$1.f90" &&
                flang-22 -fc1 -fopenacc -emit-hlfir -w -module-dir "$work" "$work/$1.f90" -o "$work/new.mlir"
        fi || exit
        install -D -m 644 "$work/new.mlir" "$path"
    fi
    echo "$path"
}

# The presets and passes, but for the one that `offload` all but repeats.
pipelines() {
    acckiln-opt --help | sed -n '/^Presets/,$s/^  \(--\)\?\([a-z]\)/\2/p' | grep -vx acc-lower-to-runtime
}

# usage: prepare FOLDER COMPILER [FLAG...]. Leaves us in a copy of the folder that make can build.
prepare() {
    cd "$work" && rm -rf copy && cp -rL "$1" copy && cd copy
    touch flags arguments
    sources=$(ls | grep -iE '\.f(90|95|03|08|or)?$')
    # A module file comes with its object.
    acckiln-flang -M $(<flags) $sources | sed -E 's/^([^ ]+\.o) ([^:]+):/\2: \1 ;\n\1:/' >rules
    # Without OpenACC a program may still call its API, so flang gets ours.
    local support=$build/lib/acckiln library=
    [ "$2" != flang-22 ] || { set -- "$@" "-I$support/include" && library=$support/libacckiln_runtime.a; }
    cat >Makefile <<END
compile = ${*:2} -O2 -w $(<flags)
program: $(ls $sources *.c 2>/dev/null | sed 's/\.[^.]*$/.o/' | xargs)
	\$(compile) \$^ $library -o \$@
$(for source in $sources; do printf '%s: %s\n\t$(compile) -c $<\n' "${source%.*}.o" "$source"; done)
include rules
END
}
