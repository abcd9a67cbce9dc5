! RUN: for i in 1 2 3 4; do flang-22 -fc1 -cpp -DCASE=$i -fopenacc -emit-hlfir -mmlir --mlir-print-debuginfo %s -o %t; not acckiln-opt --emit=kernels %t; done 2>&1 | FileCheck %s
subroutine refused(a, any_rank, long)
  type cell
    real :: v(4)
  end type
  type(cell) :: one
  real, allocatable :: a(:)
  real :: any_rank(..)
  real(10) :: long
  interface
    subroutine spread_out(x)
      !$acc routine vector
      real :: x(4)
    end subroutine
  end interface
#if CASE == 1
  !$acc serial
  ! CHECK: errors.f90:[[# @LINE + 1]]:{{.*}} error: device code cannot allocate, free or associate 'a'
  allocate (a(3))
  !$acc end serial
#elif CASE == 2
  ! CHECK: errors.f90:[[# @LINE + 1]]:{{.*}} error: a kernel cannot take 'any_rank'
  !$acc serial present(any_rank)
  a(1) = size(any_rank)
  !$acc end serial
#elif CASE == 3
  ! CHECK: errors.f90:[[# @LINE + 1]]:{{.*}} error: device code cannot reduce 'long'
  !$acc parallel loop reduction(+:long)
  do i = 1, 9
    long = long + i
  end do
#elif CASE == 4
  !$acc parallel loop private(one%v(1:2))
  do i = 1, 9
    ! CHECK: errors.f90:[[# @LINE + 1]]:{{.*}} error: device code can use a private section of a component only by subscripts
    call spread_out(one%v)
  end do
#endif
end
