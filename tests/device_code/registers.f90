! Array syntax in a loop needs no heap and no local memory, and reads no descriptor byte by byte.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --pipeline=device --emit=kernels %t.mlir | acckiln-kernels --target=compute_90 -o %t.ptx
! RUN: FileCheck %s --implicit-check-not=malloc --implicit-check-not=.local --implicit-check-not=.b8 < %t.ptx
! CHECK: .entry
subroutine update(fields, a, n)
  implicit none
  type :: state
    sequence
    real, allocatable :: u(:, :), v(:, :)
  end type
  type(state) :: fields
  integer :: n, i
  real :: a(:, :), f(3), m(3, 3)
  !$acc parallel loop gang vector private(f, m)
  do i = 1, n
    fields%u(:, i) = tanh(fields%u(:, i)) + fields%v(:, i)
    where (a(:, i) > 0) a(:, i) = sqrt(a(:, i))
    f = [a(1, i), a(2:3, i)]
    m = spread(f, 1, 3)*spread(f, 2, 3)
    f = matmul(m, cshift(f, 1))
    a(maxloc(f) + 1, i) = norm2(f) + sum(a(:, i)**2) + transfer(i, 1.0)
  end do
end subroutine
