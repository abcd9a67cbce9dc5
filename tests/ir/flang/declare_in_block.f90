! flang ends the `declare` of a BLOCK with the procedure.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | FileCheck %s
! CHECK: fir.call @_QPafter
! CHECK: acc.declare_exit token
subroutine declare_in_block
  block
    real :: work(9)
    !$acc declare create(work)
  end block
  call after
end subroutine
