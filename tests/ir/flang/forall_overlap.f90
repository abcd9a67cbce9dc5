! flang stores no right side of a FORALL that assigns to a component and reads it through a pointer.
! RUN: flang-22 -fc1 -emit-hlfir %s -o %t.mlir
! RUN: fir-opt-22 --lower-hlfir-ordered-assignments %t.mlir | FileCheck %s --check-prefix=FLANG
! RUN: acckiln-opt --pipeline=host-fallback %t.mlir | fir-opt-22 --lower-hlfir-ordered-assignments | FileCheck %s
! FLANG: fir.do_loop
! FLANG-NOT: fir.do_loop
! CHECK-COUNT-2: fir.do_loop
subroutine reverse
  type record
    integer :: tag, v(0:9)
  end type
  type(record), target :: x
  integer, pointer :: w(:)
  w => x%v
  forall (m = 0:9) x%v(m) = w(9 - m)
end subroutine
