# Compiling through a real service, and carrying on without it.
. "$(dirname "$0")/common.sh"

serve() {
    : >server.log
    acckiln serve --cache cache.db "$@" >server.log 2>&1 &
    background=$!
    eventually grep -q 'listening on' server.log
    url=$(grep -o 'http://[0-9.:]*' server.log | head -n 1)
}

stop() {
    kill $background
    wait $background
    background=
}

# An installation without acckiln-opt can only use the service.
mkdir -p remote/bin remote/lib
cp "$build/bin/acckiln-flang" remote/bin
cp -RP "$build/lib/acckiln" remote/lib

# This one's IR is large enough to be looked up before it is uploaded.
{ echo 'subroutine large(a)'; seq -f 'a = a * %g' 400; echo '!$acc wait'; echo end; } >large.f90
is_silent acckiln-flang -c kinds.f90 kernels.f90 large.f90

same_objects() {
    for name in kernels large; do
        "$1" "$2" -c $name.f90 -o again.o
        cmp $name.o again.o || fail "$name.o differs"
    done
}

serve --listen 127.0.0.1:0
export ACCKILN_URL=$url/
same_objects is_silent remote/bin/acckiln-flang
stop

# A cache hit uploads nothing, so it gets past a limit that the upload would not.
serve --listen 127.0.0.1:0 --max-body 64K
export ACCKILN_URL=$url
same_objects is_silent remote/bin/acckiln-flang
cp large.f90 new.f90
succeeds acckiln-flang -c new.f90
says 'warning: cannot use the service.*413.*compiling locally'

fails remote/bin/acckiln-flang -w -c zero_step.f90
says 'zero_step.f90:3:[0-9]+: error: .*step of zero'
! grep -q 'locally' out || fail "a compile error was taken for an outage"
stop

same_objects succeeds acckiln-flang
says 'warning: cannot use the service.*compiling locally'
