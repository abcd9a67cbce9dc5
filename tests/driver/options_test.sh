# The forms of a command line.
. "$(dirname "$0")/common.sh"

mkdir modules tmp
export TMPDIR=$work/tmp

is_silent acckiln-flang -Werror -pedantic -Iinclude -J modules kinds.f90 kernels.f90 legacy.f main.F90
passes ./a.out
[ -f modules/kernels.mod ] || fail "-J was ignored"

is_silent acckiln-flang -fopenacc -O2 -fPIC -shared kinds.f90 kernels.f90 legacy.f -o libkernels.so
is_silent acckiln-flang -Iinclude main.F90 -L. -lkernels -Wl,-rpath,"$work" -o shared
passes ./shared

is_silent acckiln-flang -S kernels.f90
grep -q '^_QMkernelsPaxpy:' kernels.s || fail "no assembly"
succeeds acckiln-flang -S -emit-llvm -ffast-math -O1 -march=haswell -o - -ffree-form -x f95 - <kernels.f90
says '^define .*axpy'
grep -q 'fmul fast' out && grep -q '"target-cpu"="haswell"' out || fail "options were lost"
acckiln-flang -c kernels.f90 -o closed.o <&- >&-
succeeds nm closed.o
says 'T _QMkernelsPaxpy'
is_silent acckiln-flang -save-temps -fno-integrated-as -c kernels.f90
succeeds nm kernels.o
says 'T _QMkernelsPaxpy'

echo 'print *, _OPENACC, NAME; end' >macro.f90
succeeds acckiln-flang -cpp -E -DNAME=7 macro.f90
says 'print \*, 202211, 7'
succeeds acckiln-flang -E kernels.f90
says '^!\$acc +parallel loop'
succeeds acckiln-flang -fc1 -emit-hlfir kernels.f90 -o -
says 'acc\.parallel '

# flang's driver is asked once for a set of flags, and what it does beside is done each time.
echo 'use iso_fortran_env; print *, compiler_options(); end' >told.f90
is_silent acckiln-flang -O1 -c kinds.f90
is_silent env LD_DEBUG=files LD_DEBUG_OUTPUT=trace acckiln-flang -O1 -c told.f90 -o planned.o
[ "$(grep -l libLLVM trace.* | wc -l)" -eq 1 ] || fail "flang was loaded more than once"
acckiln-flang planned.o -o told && succeeds ./told
says '^ *acckiln-flang -O1$'
echo wrong >told.f90
fails acckiln-flang -O1 -c told.f90 -o planned.o
[ ! -e planned.o ] || fail "a failure has left the old object"
for _ in asked known; do
    succeeds acckiln-flang -pthread -c kinds.f90
    says 'argument unused'
done

# Device code reaches the program also through an object that holds LLVM IR.
printf 'use openacc\nlogical on\n!$acc serial copyout(on)\non = acc_on_device(acc_device_not_host)\n!$acc end serial\nif (on) print *, "PASS"\nend\n' >where.f90
is_silent acckiln-flang --offload-arch=emu -O1 -flto -ffat-lto-objects where.f90
passes env ACC_DEVICE_TYPE=not_host ./a.out

# Its constructor is of the kind that every linker runs: lld passes over .ctors.
is_silent acckiln-flang --offload-arch=emu,multicore -O2 -c where.f90
succeeds readelf -SW where.o
says ' \.init_array\.00101 +INIT_ARRAY +0+ [0-9a-f]+ 0+8 0. +WA '

# Names are never read by a shell.
name='é $(touch oops) "x" `y`'
cp kernels.f90 "$name.f90"
is_silent acckiln-flang -c "$name.f90"
[ -f "$name.o" ] && [ ! -e oops ] || fail "the name was interpreted"

# With this many options, flang passes the job on in a response file of its own.
seq -f '-I/nowhere/a-long-name-for-a-directory-%g' 3000 >many
printf '\357\273\277-c\r\n"kernels.f90" @many -o with\\ space.o -MD' >arguments
is_silent acckiln-flang @arguments
[ -f 'with space.o' ] && [ -f 'with space.d' ] || fail "the response file was misread"
echo @loop >loop
fails acckiln-flang @loop
says 'response files nest'

rmdir tmp || fail "temporary files were left"
