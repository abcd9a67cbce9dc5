! A barrier stands only where threads share what one of them writes.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o %t
! RUN: acckiln-opt --emit=kernels %t 2>/dev/null | FileCheck %s

! CHECK-LABEL: func.func @row_sums_kernel1(
! CHECK-SAME: !llvm.ptr {llvm.noalias}
! CHECK-SAME: !llvm.ptr {llvm.noalias}
! CHECK-NOT: acckiln_sync
! CHECK: acckiln_exchange
! CHECK-NOT: {{acckiln_sync|atomicrmw|acckiln_shared}}
subroutine row_sums(a, sums, n)
  real :: a(n, n), sums(n), s
  !$acc parallel loop gang
  do j = 1, n
    s = 0
    !$acc loop vector reduction(+:s)
    do i = 1, n
      s = s + a(i, j)
    end do
    sums(j) = s
  end do
end

! LLVM would keep what it loads through a `noalias` pointer across the barrier.
! CHECK-LABEL: func.func @scaled_kernel1(
! CHECK-NOT: noalias
! CHECK: acckiln_sync
subroutine scaled(a, n)
  real :: a(n, n)
  !$acc parallel loop gang
  do j = 1, n
    a(1, j) = 1 / a(1, j)
    !$acc loop vector
    do i = 2, n
      a(i, j) = a(i, j) * a(1, j)
    end do
  end do
end

! A temporary needs no shuffle, and a sum one atomic for each gang.
! CHECK-LABEL: func.func @squares_kernel1(
! CHECK-COUNT-1: acckiln_exchange
! CHECK-NOT: acckiln_exchange
! CHECK: @acckiln_add_real4
! CHECK-NOT: {{atomicrmw|call @acckiln_add_real4}}
subroutine squares(a, n, total)
  real :: a(n), total, t
  !$acc parallel loop gang vector reduction(+:total)
  do i = 1, n
    t = a(i)
    total = total + t * t
  end do
end

! CHECK-LABEL: func.func @aliased_kernel1(
! CHECK-NOT: noalias
! CHECK: return
subroutine aliased(p, q)
  real, pointer :: p(:)
  real, target :: q(:)
  !$acc parallel loop
  do i = 1, size(p)
    p(i) = q(i)
  end do
end
