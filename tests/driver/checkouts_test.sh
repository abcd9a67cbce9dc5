# Checkouts in different folders share what a node has built, and the debugger finds the lines of its own.
. "$(dirname "$0")/common.sh"
. "$tests/serve.sh"
acckiln gpu-node --listen 127.0.0.1:0 >node.log 2>&1 &
node=$!
trap 'kill $node $background; wait; rm -rf "$work"' EXIT
eventually grep -qs 'listening on' node.log
serve --gpu-node "$(sed -n 's/^acckiln listening on //p' node.log)"

# usage: build FOLDER FLAG... As CMake does: in a folder of its own, with absolute paths.
build() {
    top=$work/$1 && shift
    rm -rf "$top" && mkdir -p "$top/build" && cp -R "$tests/project/." "$top" && cd "$top/build"
    acckiln-flang --zero-stats
    is_silent acckiln-flang -g "$@" -I"$top/include" -J "$top/build" "$top/kinds.f90" \
        "$top/kernels.f90" "$top/legacy.f" "$top/main.F90"
    ! grep -q "$work" a.out || fail 'the program names its checkout'
    succeeds acckiln-flang --show-stats
}

debug() {
    succeeds gdb -nx -batch -iex 'set debuginfod enabled off' "$@" -ex 'break kernels.f90:11' -ex run \
        -ex up "$top/build/a.out"
    says '^11[[:space:]]+y\(i\) = y\(i\) \+ a \* x\(i\)'
    says '^12[[:space:]]+call '
}

export ACCKILN_BASE_DIR="$work"
build one
build 'second one'
says '^Hits +4$'
debug
(ACCKILN_URL= && build local)
cmp "$work/local/build/a.out" a.out || fail 'a local build differs'
unset ACCKILN_BASE_DIR

build one -ffile-prefix-map="$work/one=/project"
build two -ffile-prefix-map="$work/two=/project"
says '^Hits +4$'
cd "$work"
debug -ex "set substitute-path /project $top"
(ACCKILN_URL= && build local -ffile-prefix-map="$work/local=/project")
cmp local/build/a.out two/build/a.out || fail 'a local build differs'
