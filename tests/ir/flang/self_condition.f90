! flang converts the address of a `self` clause's variable, and not its value.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o %t.mlir && FileCheck %s --check-prefix=FLANG <%t.mlir
! RUN: acckiln-opt --acc-repair-flang --acc-repair-flang %t.mlir | FileCheck %s
! FLANG: fir.convert {{.*}} : (!fir.ref<!fir.logical<4>>) -> i1
! CHECK:      %[[VALUE:.*]] = fir.load
! CHECK-NEXT: %[[TRUTH:.*]] = fir.convert %[[VALUE]] : (!fir.logical<4>) -> i1
! CHECK-NEXT: acc.serial self(%[[TRUTH]])
subroutine self_condition(flag)
  logical :: flag
  !$acc serial self(flag)
  !$acc end serial
end subroutine
