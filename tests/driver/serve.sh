# For tests with a service of their own, after common.sh.

# usage: serve [FLAG...]. Exports ACCKILN_URL.
serve() {
    : >"$work/server.log"
    acckiln serve --cache "$work/cache.db" --listen 127.0.0.1:0 "$@" >"$work/server.log" 2>&1 &
    background=$!
    eventually grep -q 'listening on' "$work/server.log"
    ACCKILN_URL=$(grep -o 'http://[0-9.:]*' "$work/server.log" | head -n 1)
    export ACCKILN_URL
}

stop() {
    kill $background
    wait $background
    background=
}
