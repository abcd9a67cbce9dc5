! flang's IR does not show a `declare` in a module that was compiled on its own.
! RUN: mkdir %t && cd %t && flang-22 -fc1 -cpp -DMODULE -fopenacc -emit-hlfir %s -o module.mlir
! RUN: flang-22 -fc1 -cpp -fopenacc -emit-hlfir %s -o user.mlir && not grep acc.declare user.mlir
! RUN: acckiln-opt --acc-repair-flang module.mlir | FileCheck %s --check-prefix=MODULE
! RUN: acckiln-opt --acc-repair-flang --acc-repair-flang user.mlir | FileCheck %s
#ifdef MODULE
! MODULE: llvm.mlir.global weak @"acc_declare:_QMtallyEcount"
module tally
  integer :: count
  !$acc declare create(count)
end module
#else
! CHECK-LABEL: func.func @_QPreads
! CHECK: llvm.mlir.addressof @"acc_declare:_QMtallyEcount"
! CHECK: %[[CHOSEN:.*]] = arith.select
! CHECK: %[[COUNT:.*]]:2 = hlfir.declare %[[CHOSEN]]
! CHECK: acc.copyin varPtr(%[[COUNT]]#0
! CHECK: acc.serial
! CHECK-NOT: acc.serial
subroutine reads(a)
  use tally
  integer :: a(1)
  !$acc serial
  a(1) = count
  !$acc end serial
end subroutine

! CHECK-LABEL: func.func @_QPwrites
! CHECK: scf.if
! CHECK: acc.serial dataOperands
! CHECK: } else {
! CHECK: acc.serial {
! CHECK-NOT: acc.serial
subroutine writes
  use tally
  !$acc serial
  count = count + 1
  !$acc end serial
end subroutine
#endif
