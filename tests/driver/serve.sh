# For tests with a service of their own, after common.sh.
trap '[ -z "$background" ] || stop; rm -rf "$work"' EXIT

# usage: serve [FLAG...]. Exports ACCKILN_URL.
serve() {
    : >"$work/server.log"
    acckiln serve --cache "$work/cache.db" --listen 127.0.0.1:0 "$@" >"$work/server.log" 2>&1 &
    background=$!
    eventually grep -q 'listening on' "$work/server.log"
    ACCKILN_URL=$(sed -n 's/^acckiln listening on //p' "$work/server.log")
    export ACCKILN_URL
}

stop() {
    kill $background
    wait $background
    background=
}

# With -g, flang lists the modules that a procedure uses in an order that changes from run to run.
same_but_for_that_order() {
    cmp -s "$1" "$2" && return
    for file in "$1" "$2"; do
        objcopy --strip-debug --remove-section .note.gnu.build-id "$file" "$file.bare"
        { readelf -W --debug-dump=decodedline "$file" | tail -n +3; readelf -p .debug_str "$file" | cut -d] -f2 | sort; } >>"$file.bare"
    done
    cmp "$1.bare" "$2.bare" && rm "$1.bare" "$2.bare"
}
