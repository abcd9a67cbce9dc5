# For bash scripts that need servers of their own. It sets $work, a folder that goes when the script
# ends, as the servers do.
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM
export no_proxy=127.0.0.1

# usage: start_server COMMAND [FLAG...]
# Runs that command of acckiln on a free port, and sets $url and $server, its process id.
start_server() {
    local log
    log=$(mktemp -p "$work")
    acckiln "$1" --listen 127.0.0.1:0 --request-log off "${@:2}" >"$log" 2>&1 &
    server=$!
    until url=$(sed -n 's/^acckiln listening on //p' "$log") && [ -n "$url" ]; do
        kill -0 $server 2>/dev/null || { cat "$log" >&2; exit 2; }
        sleep 0.02
    done
}
