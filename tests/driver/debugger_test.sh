# gdb shows Fortran lines and variables inside a compute region.
. "$(dirname "$0")/common.sh"

is_silent acckiln-flang -g -Iinclude kinds.f90 kernels.f90 legacy.f main.F90
succeeds gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'break kernels.f90:11' -ex run \
    -ex 'print a' -ex backtrace ./a.out
says '^11[[:space:]]+y\(i\) = y\(i\) \+ a \* x\(i\)'
says '^\$1 = 3$'
says '^#1 .* at main.F90:12$'
