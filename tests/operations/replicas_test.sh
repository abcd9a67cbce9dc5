# Three replicas behind HAProxy, configured as in deploy/, with tokens.
. "$(dirname "$0")/common.sh"
PATH=$PATH:/usr/sbin
export ACCKILN_TOKEN=secret

for replica in 0 1 2; do
    serve replica$replica --trusted-proxy 127.0.0.1
    address=${url#http://}
    export ACCKILN_REPLICA_$replica=$address
done
others=${background#* }

# HAProxy cannot pick a port. One that a replica has taken is free on another loopback address.
export ACCKILN_BIND=127.0.0.2:${address#*:}
export ACCKILN_URL=http://$ACCKILN_BIND
haproxy -db -n 100 -f "$tests/../../deploy/haproxy.cfg" >haproxy.log 2>&1 &
background="$! $background" others="$! $others"
eventually curl -fso /dev/null $ACCKILN_URL/readyz

# Prints how many jobs each replica has run.
jobs_run() {
    for address in $ACCKILN_REPLICA_0 $ACCKILN_REPLICA_1 $ACCKILN_REPLICA_2; do
        curl -fs --oauth2-bearer secret $address/v1/info | jq .jobs.started
    done
}

compile_modules() {
    for number in $(seq 24); do
        echo "module @m$number {}" >module.mlir
        "$build/lib/acckiln/acckiln-remote" pipeline=host <module.mlir 1<>result.mlir
        grep -q "@m$number " result.mlir || fail "a wrong result for module $number"
    done
}

for round in 1 2; do
    compile_modules
    jobs_run >out
    [ "$(jq -s 'add == 24 and min > 0' out)" = true ] || fail "round $round ran: $(cat out)"
done

# Through the proxy, a client that leaves has its job cancelled, and the log has its own address.
children() {
    for parent in "$@"; do
        grep -ls "^PPid:.$parent\$" /proc/[0-9]*/status | cut -d/ -f3
    done
}
zygotes=$(children $server $others)
kill -STOP $zygotes
workers=$(children $zygotes)
kill -STOP $zygotes $workers
curl -s --interface 127.0.0.3 --oauth2-bearer secret -d 'module @left {}' $ACCKILN_URL/v1/compile &
client=$!
has_one() {
    for address in $ACCKILN_REPLICA_0 $ACCKILN_REPLICA_1 $ACCKILN_REPLICA_2; do
        curl -fs --oauth2-bearer secret $address/metrics
    done | grep -q "^acckiln_$1 1"
}
eventually has_one jobs_waiting_requests
kill $client
eventually has_one jobs_cancelled_total
eventually grep -q '"client":"127.0.0.3".*"status":499' replica0.log replica1.log replica2.log
kill -CONT $zygotes $workers 2>/dev/null || true

# With no acckiln-opt to fall back on, a build that loses the service fails.
mkdir -p remote/bin remote/lib
cp "$build/bin/acckiln-flang" remote/bin
cp -RP "$build/lib/acckiln" remote/lib
for number in $(seq 12); do
    printf 'subroutine s%s\n!$acc wait\nend\n' $number >part$number.f90
done
ls part*.f90 | xargs -P 4 -n 1 remote/bin/acckiln-flang -c >out 2>&1 &
builds=$!
eventually test -f part1.o
kill -9 $server
background=$others
compile_modules
wait $builds && [ ! -s out ] || fail "a build failed: $(cat out)"
