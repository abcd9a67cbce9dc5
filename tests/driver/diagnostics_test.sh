# Messages come once and name the Fortran line; a failed compilation writes no object.
. "$(dirname "$0")/common.sh"

printf '#warning look here\n!$acc wait\nend\n' >warning.F90
succeeds acckiln-flang -c -MD warning.F90
says '^\./warning.F90:1:2: warning: .*look here'

printf 'implicit none\n!$acc update self(missing)\nend\n' >wrong.f90
fails acckiln-flang -c wrong.f90
says 'wrong.f90:2:[0-9]+: error: .*missing'
[ ! -e wrong.o ] || fail "an object was written"

fails acckiln-flang -c zero_step.f90
says 'zero_step.f90:3:[0-9]+: error: .*step of zero'
[ ! -e zero_step.o ] || fail "an object was written"

fails acckiln-flang -c absent.f90
says 'no such file.*absent.f90'
is_silent acckiln-flang -c kinds.f90
fails acckiln-flang -c kernels.f90 -o absent/kernels.o
says 'unable to open output file .absent/kernels.o'

# flang would take the first two for a comment, and say nothing.
printf '! a model\rsubroutine step\rend\r' >old_mac.F90
printf '! sizes\rparameter (n = 4)\r\n' >old_mac.inc
printf 'include "old_mac.inc"\n!$acc wait\nprint *, n\nend\n' >includes_old.f90
printf 'end\n' | iconv -t UTF-16 >wide.f90
for action in -c -E '-noacc -c'; do
    fails acckiln-flang $action old_mac.F90
    says '^old_mac.F90:1:1: error: .*CR alone'
done
fails acckiln-flang -c includes_old.f90
says 'old_mac.inc:1:1: error: .*CR alone'
fails acckiln-flang -c wide.f90
says '^wide.f90:1:1: error: .*UTF-16'
printf '! a stray \r here\nend\n' >stray.f90
succeeds acckiln-flang -c stray.f90
