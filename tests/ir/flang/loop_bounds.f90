! flang lets the bounds of an acc.loop overflow, and those of no other DO.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o %t.mlir && FileCheck %s --check-prefix=FLANG <%t.mlir
! RUN: acckiln-opt --acc-repair-flang %t.mlir | FileCheck %s
! FLANG: arith.addi %{{.*}}, %c7_i32 : i32
! CHECK: arith.addi %{{.*}}, %c7_i32 overflow<nsw> : i32
subroutine loop_bounds(a, i)
  real :: a(*)
  !$acc serial
  do j = i, i + 7
    a(j) = 0
  end do
  !$acc end serial
end subroutine
