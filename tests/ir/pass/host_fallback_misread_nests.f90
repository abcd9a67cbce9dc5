! Nests that flang accepts and then gives the wrong IR for.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w -mmlir --mlir-print-debuginfo %s -o %t.mlir
! RUN: not acckiln-opt --pipeline=host-fallback %t.mlir 2>&1 | FileCheck %s --implicit-check-not=error:
subroutine nests(a, n)
  integer :: i, j, n, a(n, n)
  ! CHECK: .f90:[[@LINE+1]]:{{.*}} error: {{.*}} has no body: flang drops it
  !$acc parallel loop collapse(2)
  do j = 1, n
    !dir$ ivdep
    do i = 1, n
      a(i, j) = 1
    end do
  end do
  ! CHECK: .f90:[[@LINE+1]]:{{.*}} error: {{.*}} bounds depend on an outer loop's variable
  !$acc parallel loop tile(2, 2)
  do j = 1, n
    do i = j + 1, n
      a(i, j) = 1
    end do
  end do
  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, n
    end do
  end do
end subroutine
