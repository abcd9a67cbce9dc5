# Which files go through the pipeline. An unknown pipeline fails those that do.
. "$(dirname "$0")/common.sh"

export ACCKILN_PIPELINE=no-such-pass
goes_through() {
    fails acckiln-flang -c "$@"
    says no-such-pass
}

is_silent acckiln-flang -c kinds.f90
goes_through kernels.f90
goes_through legacy.f

mkdir deep
echo '      include "inner.inc"' >deep/outer.inc
echo '!$ACC wait' >deep/inner.inc
printf '#include <outer.inc>\r\nend' >angle.F90
goes_through -Ideep angle.F90
printf '\357\273\277include "deep/outer.inc"\nend\n' >marked.f90
goes_through marked.f90
printf '      IN CLUDE"deep/inner.inc"\n      END\n' >blanks.f
goes_through blanks.f
printf '#include NAME\nend\n' >hidden.F90
goes_through '-DNAME="deep/inner.inc"' hidden.F90
printf '!@acc print *, 1\nend\n' >conditional.f90
goes_through conditional.f90

# Plain Fortran goes through if flang may mistranslate it. Each row ends a procedure.
printf 'module common\nreal, target :: c(4)\ncommon /c/ c\nend\nmodule user\nuse common\nend\n' >common.f90
is_silent acckiln-flang -c common.f90
plain() {
    printf '#define FLAT(x) reshape(x, [4])\n#define LINE FLAT\nsubroutine s(a, z, p, v, i)\n%s\n' "${2-}" >plain.F90
    echo 'real :: a(2, 2), z(0:1, 2); real, pointer :: p(:); real, target :: t(4); integer :: v(4), i' >>plain.F90
    printf '%s\nend\n' "$1" >>plain.F90
}
for row in 't(v) = p' 'p(v(:) + i) = t' 'associate (w => t); w([2, 1]) = p; end associate' \
    'where (p > 0) t = p' 'p = cshift(p, 1)' 'p = eoshift(p, 1)' 'p = reshape(z, [4])' \
    'p = LINE(z)' 'p = SHIFT(p, 1)' 'block; allocatable a(:); p = reshape(a, [4]); end block'; do
    plain "$row"
    goes_through -O2 -DSHIFT=cshift plain.F90
done
plain 'c(v) = p' 'use user'
goes_through plain.F90
plain 't(v(i) + 1) = p(i); p(v) = 0; p = reshape(a, [4]) + eoshift(p(2:), i) ! cshift'
is_silent acckiln-flang -c -O2 -DSHIFT=cshift plain.F90

# With a device, the API counts, but not a mention of it.
printf '! OpenACC\nprint *, "OpenACC" ! concurrent\nend\n' >mention.f90
is_silent acckiln-flang -c --offload-arch=emu mention.f90
for line in 'use openacc' 'include "openacc_lib.h"' 'print *, "!"; block; use openacc; end block'; do
    printf '%s\nend\n' "$line" >api.f90
    goes_through --offload-arch=emu api.f90
done

# Using the API, or a module that has directives, does not need the pipeline.
printf 'module m\nreal, allocatable :: a(:)\n!$acc declare create(a)\nend\n' >m.f90
is_silent env ACCKILN_PIPELINE= acckiln-flang -c m.f90
cat >user.f90 <<'END'
use m
include 'openacc_lib.h'
allocate (a(3))
if (acc_is_present(a)) print *, 'PASS'
deallocate (a)
end
END
is_silent acckiln-flang user.f90 m.o
passes ./a.out
