# Fortran posted with curl gives IR, device code and objects, and errors at its own lines.
. "$(dirname "$0")/common.sh"
. "$tests/serve.sh"
serve
cp "$tests/../../examples/saxpy.f90" .

# usage: post FILE QUERY [CURL'S OPTION...]
post() {
    file=$1 query=$2 && shift 2
    curl -sS --fail-with-body --data-binary "@$file" "$@" "$ACCKILN_URL/v1/compile?$query"
}

succeeds post saxpy.f90 lang=fortran
grep -q acc.parallel out

succeeds post saxpy.f90 'lang=fortran&emit=obj&arch=emu&flags=-O2+-g&filename=saxpy.f90' -o posted.o
is_silent env ACCKILN_URL= acckiln-flang posted.o
succeeds env ACC_DEVICE_TYPE=not_host ./a.out
says PASS

is_silent acckiln-flang -fc1 -emit-hlfir saxpy.f90 -o saxpy.mlir
succeeds post saxpy.mlir emit=obj -o from_ir.o
is_silent acckiln-flang from_ir.o
succeeds ./a.out
says PASS

# The name gives the form.
printf '      subroutine s\nc comment\n      end\n' >fixed.f
succeeds post fixed.f 'lang=fortran&filename=fixed.f'
fails post fixed.f lang=fortran

# The errors of flang and of the passes, and the remarks of a hit, quote the source.
quotes() { grep "^{" out | jq -r '.diagnostics[] | "\(.severity) \(.file):\(.line) \(.source_line)"' >list && mv list out; }
printf 'implicit none\nx = 1\nend\n' >wrong.f90
fails post wrong.f90 lang=fortran
quotes && says '^error input.f90:2 x = 1$'
fails post zero_step.f90 'lang=fortran&emit=obj'
quotes && says '^error input.f90:3 .+'
fails post saxpy.f90 'lang=fortran&emit=obj&pipeline=host'
quotes
grep -qE '^error input.f90:[0-9]+ +!\$acc' out || fail "the back end's error has no line"
for _ in miss hit; do
    succeeds post saxpy.f90 'lang=fortran&pipeline=device&emit=manifest' -H 'Accept: application/json'
    quotes && grep -q '^remark input.f90:[0-9]* .*[a-z]' out
done

# The repairs apply: flang alone drops the statement between these loops.
printf 'real a(9)\n!$acc parallel loop collapse(2)\ndo i=1,9\ndo j=1,9\nend do\na(i)=42\nend do\nend\n' >loose.f90
succeeds post loose.f90 lang=fortran
grep -q '4.200000e+01' out

# flang sees no file of the machine, however it is named.
echo 'print *, "hidden words"' >secret.inc
for name in "$work/secret.inc" secret.inc /proc/self/fd/3 "$build/lib/acckiln/include/../../../../../../../../../..$work/secret.inc"; do
    for form in 'include "%s"' '#include "%s"'; do
        printf "$form\nend\n" "$name" >nosy.F90
        fails post nosy.F90 'lang=fortran&filename=nosy.F90'
        says '"status":422'
        ! grep -q 'hidden words' out || fail "it has read $name"
    done
done

for flags in -fpass-plugin=x.so '-Xflang+-load+-Xflang+x.so' "-I$work" @flags '-o+x' -march=native '-mllvm+-help' -Wl,x -E -fno-openacc \
    -U+-fopenacc+-D+-fpass-plugin=x.so -U-acc -mtune=-o -Xflang+-target-feature+-Xflang+-fopenacc; do
    fails post saxpy.f90 "lang=fortran&emit=obj&flags=$flags"
    says 'does not take the argument'
done
printf 'use iso_fortran_env\nprint *, compiler_options()\nend\n' >options.f90
succeeds post options.f90 'lang=fortran&flags=-O1+-DX'
says 'string_lit "-O1 -DX"'
echo 'stop "out of memory" x; end' >quoted.f90
fails post quoted.f90 lang=fortran
says '"status":422'
printf 'print *, __DATE__\nend\n' >date.F90
fails post date.F90 'lang=fortran&filename=date.F90'
says '"detail":"[^"]*cannot use __DATE__'
says '"file":"[^"]*date.F90","line":1'

# A limit that stops flang is no fault of the source.
stop && serve --tool-output 64K
{ echo 'real a(999)'; seq -f 'a(%g) = sin(a(1))' 999; echo end; } >long.f90
fails post long.f90 lang=fortran
says 'met the limit of 65536 bytes of output'
stop && serve

needs_ptxas
succeeds post saxpy.f90 'lang=fortran&pipeline=device&emit=ptx&arch=sm_90'
grep -q '^.target sm_90' out
