#!/bin/bash
# Real Fortran through a node that has TLS and a token. The node's own count shows which edits and
# moves run a device tool.
set -euo pipefail
cuda-tool ptxas >/dev/null
. "$(dirname "$0")/../tools/servers.sh"
program=$(realpath "$(dirname "$0")/../programs/jacobi_plate.f90")
cd "$work"

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=node \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out node.pem 2>/dev/null
ACCKILN_TOKENS=secret start_server gpu-node --tls-cert node.pem --tls-key key.pem
node=$url
export ACCKILN_GPU_NODE_TOKEN=secret

expect() { [ "$1" = "$2" ] || { echo "line ${BASH_LINENO[0]}: '$1', not '$2'"; cat reply; exit 1; }; }
builds() {
    curl -sS --cacert node.pem -H 'Authorization: Bearer secret' "$node/metrics" |
        sed -n 's/^acckiln_builds_total{outcome="ok"} //p'
}
# usage: cubin FOLDER SED_SCRIPT
cubin() {
    mkdir -p "$1"
    sed "$2" "$program" >"$1/main.f90"
    flang-22 -fc1 -fopenacc -emit-hlfir -w -mmlir -mlir-print-debuginfo "$work/$1/main.f90" -o in.mlir
    curl -sS --data-binary @in.mlir -o reply -w '%{http_code}' \
        "$url/v1/compile?pipeline=device&emit=cubin&arch=sm_90"
}

start_server serve --cache stranger.db --gpu-node "$node"
expect "$(cubin one '')" 503
grep -q certificate reply

start_server serve --cache cache.db --gpu-node "$node" --gpu-node-ca node.pem
expect "$(cubin one '') $(builds)" "200 1"
mv reply first
expect "$(cubin two/deeper '') $(builds)" "200 1"
cmp first reply
expect "$(cubin one "s/^ *implicit none.*/\n&\n/; s/'PASS'/'PASS', 'and more'/") $(builds)" "200 1"
cmp first reply
expect "$(cubin one 's/0\.25/0.125/') $(builds)" "200 2"
