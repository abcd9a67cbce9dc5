! flang drops a `self` clause whose condition is an element, a component or a function's result.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | FileCheck %s
! CHECK: acc.serial {
subroutine self_designator(flags)
  logical :: flags(2)
  !$acc serial self(flags(2))
  !$acc end serial
end subroutine
