! With a clause on x(k)%v, that text follows k, whatever changes k.
module indices
  implicit none
  type patch
    integer, allocatable :: v(:)
  end type
  integer :: current
  !$acc declare create(current)
contains
  subroutine next(k)
    !$acc routine seq
    integer :: k
    k = k + 1
  end subroutine

  subroutine advance
    !$acc routine seq
    current = current + 1
  end subroutine

  integer function twice(k)
    !$acc routine seq
    integer :: k
    twice = 2 * k
  end function
end module

program main
  use indices
  implicit none
  type(patch) :: x(2), y(2)
  integer :: k, picks(2), i
  integer, target :: t
  integer, pointer :: p
  allocate (x(1)%v(8), x(2)%v(8), y(2)%v(8), source=0)
  !$acc enter data copyin(x)
  !$acc enter data copyin(x(1)%v, x(2)%v)

  k = 1
  !$acc serial present(x, x(k)%v)
  x(k)%v(1) = 10
  call next(k)
  x(k)%v(1) = 20
  !$acc end serial

  k = 1
  !$acc serial present(x(k)%v) firstprivate(k)
  x(k)%v(2) = 10
  call next(k)
  x(k)%v(2) = 20
  !$acc end serial

  k = 1
  !$acc kernels present(x, x(k)%v) copy(k)
  x(k)%v(3) = 10
  call next(k)
  x(k)%v(3) = 20
  !$acc end kernels

  current = 1
  !$acc update device(current)
  !$acc serial present(x, x(current)%v)
  x(current)%v(4) = 10
  call advance
  x(current)%v(4) = 20
  !$acc end serial

  picks = 1
  !$acc serial present(x, x(picks(2))%v)
  x(picks(2))%v(5) = 10
  picks = 2
  x(picks(2))%v(5) = 20
  !$acc end serial

  t = 1
  p => t
  !$acc serial present(x, x(t)%v) copy(t, p)
  x(t)%v(6) = 10
  p = 2
  x(t)%v(6) = 20
  !$acc end serial

  k = 1
  associate (j => k)
    !$acc kernels present(x, x(k)%v)
    x(k)%v(7) = 10
    j = 2
    x(k)%v(7) = 20
    !$acc end kernels
  end associate

  k = 1
  !$acc serial present(x, x(k)%v)
  do k = 1, 2
    x(k)%v(8) = 10 * k
  end do
  !$acc end serial

  !$acc exit data copyout(x(1)%v, x(2)%v)
  !$acc exit data delete(x)
  do i = 1, 8
    if (x(1)%v(i) /= 10 .or. x(2)%v(i) /= 20) error stop i
  end do

  ! A procedure that only reads k leaves the clause as it is.
  k = 2
  !$acc parallel loop copy(y(k)%v)
  do i = 1, 8
    y(k)%v(i) = twice(k)
  end do
  if (any(y(2)%v /= 4)) error stop 'an index that is only read'
  print '(a)', 'PASS'
end program
