! A GPU has no atomics on a thread's stack, which a routine's argument may be in.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o %t
! RUN: acckiln-opt --emit=kernels %t 2>/dev/null | FileCheck %s

! CHECK-LABEL: func.func @tally_kernel1(
! CHECK-NOT: acckiln_is_own
! CHECK: llvm.atomicrmw add
! CHECK-NOT: llvm.atomicrmw
subroutine tally(total)
  integer :: total, own
  !$acc parallel loop private(own) copy(total)
  do i = 1, 100
    own = 0
    !$acc atomic update
    total = total + i
    !$acc atomic update
    own = own + 1
    call add(own)
  end do
contains
  ! CHECK-LABEL: func.func private @_QFtallyPadd
  ! CHECK: %[[OWN:.*]] = call @acckiln_is_own
  ! CHECK: %[[OTHER:.*]] = arith.xori %[[OWN]], %true
  ! CHECK-NEXT: fir.if %[[OTHER]]
  ! CHECK: llvm.atomicrmw add
  subroutine add(x)
    !$acc routine seq
    integer :: x
    !$acc atomic update
    x = x + 1
  end subroutine
end
