! Host code leaves no trace in the kernel module, whose hash is the key of its device results.
! RUN: cd "$(dirname %t)"; mkdir other; cp %s other/moved.f90
! RUN: flang-22 -fc1 -cpp -fopenacc -emit-hlfir %s -o - | acckiln-opt --emit=kernels -o %t
! RUN: flang-22 -fc1 -cpp -DEDITED -fopenacc -emit-hlfir other/moved.f90 -o - | acckiln-opt --emit=kernels | cmp - %t
! RUN: FileCheck %s <%t
! CHECK: fir.global internal @_QQro.constant.1
#ifdef EDITED
subroutine added(k)
  integer :: k(2)
  k = [5, 6]
end
#endif
subroutine weights(a, n)
  real :: a(3, n)
#ifdef EDITED
  print *, 'starting', [1.5, 2.5, 3.5]
#endif
  !$acc parallel loop
  do i = 1, n
    a(:, i) = [1.0, 2.0, 3.0] * maxval(a(:, i))
    if (a(1, i) < 0) stop 'negative'
  end do
end
