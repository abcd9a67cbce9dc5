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
