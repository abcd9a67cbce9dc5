! On the cores a collapsed nest has a vectorized inner loop, and so have a real sum and maximum,
! arrays with descriptors, a scalar whose last value is needed, and a loop with a short one inside.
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

! CHECK-LABEL: define {{.*}}@rows_..omp_par
! CHECK-COUNT-3: load <{{[0-9]+}} x float>
! CHECK:       store <{{[0-9]+}} x float>
subroutine rows(a, b, c, t)
  real :: a(:, :), b(:, :), t
  real, pointer :: c(:, :)
  !$acc kernels loop independent collapse(2)
  do j = 1, size(a, 2)
    do i = 1, size(a, 1)
      t = c(i, j)
      do k = j, j + 1
        t = t + b(i, k)
      end do
      a(i, j) = t
    end do
  end do
end subroutine

! CHECK-LABEL: define {{.*}}@largest_..omp_par
! CHECK:       call nnan {{.*}} x float> @llvm.maxnum
real function largest(a, n)
  real :: a(n)
  largest = 0
  !$acc parallel loop reduction(max:largest)
  do i = 1, n
    largest = max(largest, abs(a(i)))
  end do
end function
