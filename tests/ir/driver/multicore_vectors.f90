! On the cores a collapsed nest has a vectorized inner loop, and so has a real sum.
! RUN: acckiln-flang -O2 --offload-arch=multicore -S -emit-llvm %s -o - | FileCheck %s
! CHECK-LABEL: define {{.*}}@total_..omp_par
! CHECK:       fadd reassoc {{.*}} x double>
real(8) function total(a, m, n)
  real(8) :: a(m, n)
  total = 0
  !$acc parallel loop collapse(2) reduction(+:total)
  do j = 1, n
    do i = 2, m
      total = total + a(i, j) - a(i - 1, j)**2
    end do
  end do
end function
