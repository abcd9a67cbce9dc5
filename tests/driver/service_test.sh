# Compiling through a real service, and carrying on without it.
. "$(dirname "$0")/common.sh"
. "$tests/serve.sh"

# An installation without acckiln-opt can only use the service.
mkdir -p remote/bin remote/lib
cp "$build/bin/acckiln-flang" remote/bin
cp -RP "$build/lib/acckiln" remote/lib

# A flag that the service does not know leaves it only the passes.
unknown='-mllvm -inline-threshold=225'
{ echo 'subroutine large(a)'; seq -f 'a = a * %g' 400; echo '!$acc wait'; echo end; } >large.f90
is_silent acckiln-flang $unknown -c kinds.f90 kernels.f90 large.f90

same_objects() {
    for name in kernels large; do
        "$1" "$2" $unknown -c $name.f90 -o again.o
        cmp $name.o again.o || fail "$name.o differs"
    done
}

serve
ACCKILN_URL=$ACCKILN_URL/
same_objects is_silent remote/bin/acckiln-flang
stop

# A cache hit uploads nothing, so it gets past a limit that the upload would not.
serve --max-body 64K
same_objects is_silent remote/bin/acckiln-flang
cp large.f90 new.f90
succeeds acckiln-flang $unknown -c new.f90
says 'warning: cannot use the service.*413.*compiling locally'

fails remote/bin/acckiln-flang -w -c zero_step.f90
says 'zero_step.f90:3:[0-9]+: error: .*step of zero'
! grep -q 'locally' out || fail "a compile error was taken for an outage"
stop

same_objects succeeds acckiln-flang
says 'warning: cannot use the service.*compiling locally'
succeeds acckiln-flang -c kernels.f90
says 'warning: cannot use the service.*compiling locally'

# Nor does the end of a program that talks to it fail a build.
mkdir -p broken/bin broken/lib
cp "$build/bin/acckiln-flang" "$build/bin/acckiln-opt" broken/bin
cp -RP "$build/lib/acckiln" broken/lib
for program in acckiln-relay acckiln-remote; do
    rm broken/lib/acckiln/$program
    succeeds broken/bin/acckiln-flang $unknown -c kernels.f90
    says "cannot .*$program"
done

# A server without flang's driver is asked for no file, and does the passes.
mkdir -p bare/bin
cp "$build/bin/acckiln" "$build/bin/acckiln-worker" bare/bin
PATH=$work/bare/bin:$PATH serve
succeeds env ACCKILN_DEBUG=1 remote/bin/acckiln-flang -O1 -c kernels.f90
says 'local: the service lacks the tools'
