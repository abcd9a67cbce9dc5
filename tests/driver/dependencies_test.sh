# The rules that the -M options write.
. "$(dirname "$0")/common.sh"

rule_is() {
    printf '%s\n' "$@" | diff - out || fail "unexpected rule"
}

succeeds acckiln-flang -M -Iinclude -J mods main.F90
rule_is 'main.o: main.F90 include/size.h mods/kernels.mod'
[ ! -e main.o ] || fail "-M compiled"
succeeds acckiln-flang -MM kinds.f90 kernels.f90
rule_is 'kinds.o kinds.mod: kinds.f90' 'kernels.o kernels.mod: kernels.f90 kinds.mod'

echo 'use a; use, non_intrinsic :: b, only: x' >'odd $name.inc'
cat >part.F90 <<'END'
submodule (parent:child) grandchild
  include 'odd $name.inc'
  use iso_c_binding
#if 0
  use never
#endif
  use &
    c
  character(*), parameter :: text = 'x; use quoted, too'
end submodule
END
succeeds acckiln-flang -M -MP part.F90
rule_is 'part.o parent-grandchild.mod: part.F90 odd\ $$name.inc parent-child.mod a.mod b.mod c.mod' \
    'odd\ $$name.inc:'

mkdir objects
is_silent acckiln-flang -MD -MT first -MQ '$second' -MFout.d -c kinds.f90
mv out.d out
rule_is 'first $$second: kinds.f90'
is_silent acckiln-flang -MD -c kernels.f90 -o objects/k.o
mv objects/k.d out
rule_is 'objects/k.o kernels.mod: kernels.f90 kinds.mod'
