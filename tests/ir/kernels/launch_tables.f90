! A launch leaves its scalars and its arrays of explicit shape to tables: flang compiles no call and
! no descriptor for each.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | acckiln-opt --pipeline=offload --no-remarks | FileCheck %s
! CHECK:      call @acckiln_begin
! CHECK-NOT:  call
! CHECK:      call @acckiln_clauses
! CHECK-NEXT: call @acckiln_enter
! CHECK-NOT:  {{call|store|inttoptr|fir.load .*f64}}
! CHECK:      call @acckiln_launch
! CHECK-NEXT: call @acckiln_exit
subroutine scale(a, m, n, factor)
  real(8) :: a(-1:m, 0:n), factor
  !$acc kernels
  do j = 0, n
    a(m, j) = factor*a(-1, j)
  end do
  !$acc end kernels
end subroutine
