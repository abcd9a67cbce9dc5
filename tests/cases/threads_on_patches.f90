! OpenMP threads that each map a part of one variable have their results when their own data region
! ends, and threads that share an implicit copy have theirs when all are done.
! flags: -fopenmp
module patches
  implicit none
  type patch
    integer, allocatable :: u(:)
  end type
  integer, parameter :: n = 300, count = 16
  integer :: mine
  !$omp threadprivate(mine)
contains
  ! Its module has a threadprivate variable, which it does not use.
  integer function next(k)
    !$acc routine seq
    integer, intent(in) :: k
    next = k + 1
  end function

  subroutine write_column(a, j)
    integer :: a(n, 0:count), i, j
    !$acc parallel loop
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end subroutine

  subroutine read_column(a)
    integer :: a(n, 0:count), seen(100 * n), i
    !$acc parallel loop
    do i = 1, 100 * n
      seen(i) = a(1 + mod(i, n), 0)
    end do
    if (any(seen /= 0)) error stop 'read'
  end subroutine
end module

program main
  use patches
  implicit none
  type(patch) :: x(count)
  integer :: a(n, 0:count), i, j, step
  do j = 1, count
    allocate (x(j)%u(n), source=j)
  end do

  !$omp parallel do num_threads(4) private(step)
  do j = 1, count
    !$acc data copy(x(j)%u)
    do step = 1, 10
      !$acc parallel loop
      do i = 1, n
        x(j)%u(i) = next(x(j)%u(i))
      end do
    end do
    !$acc end data
    if (any(x(j)%u /= j + 10)) error stop 'data region'
  end do

  ! Often enough that the thread that made the copy comes back while another still holds it.
  !$omp parallel do num_threads(4) private(step)
  do j = 1, count
    mine = j
    do step = 1, 50
      !$acc parallel loop
      do i = 1, n
        x(j)%u(i) = x(j)%u(i) + mine
      end do
    end do
  end do
  if (any([(x(j)%u - 51 * j, j = 1, count)] /= 10)) error stop 'no clause'

  a = 0
  !$omp parallel do num_threads(4) schedule(static, 1) private(step)
  do j = 1, count
    do step = 1, 10
      if (mod(j, 2) == 0) then
        call write_column(a, j)
      else
        call read_column(a)
      end if
    end do
  end do
  if (any(a(:, 2::2) /= 10)) error stop 'readers and writers'
  print '(a)', 'PASS'
end program
