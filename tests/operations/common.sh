# Sourced by each test: the driver tests' checks and scratch folder, and servers to run in it.
. "$(dirname "$0")/../driver/common.sh"
unset ACCKILN_TOKEN ACCKILN_CA_FILE
export ACCKILN_TOKENS=secret

# usage: serve NAME [FLAG...]
# Sets $url and $server, the process id.
serve() {
    name=$1
    shift
    acckiln serve --listen 127.0.0.1:0 --cache "$name.db" --workers 1 "$@" >"$name.log" 2>&1 &
    server=$!
    background="$server $background"
    eventually grep -qs 'listening on' "$name.log"
    url=$(sed -n 's/^acckiln listening on //p' "$name.log")
}
