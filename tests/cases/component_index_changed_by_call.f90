! A clause on x(k)%v does not fix k, which a called procedure changes.
! devices: host emu
module m
  implicit none
  type t
    integer, allocatable :: v(:)
  end type
contains
  subroutine next(k)
    !$acc routine seq
    integer :: k
    k = k + 1
  end subroutine
end module
program main
  use m
  implicit none
  type(t) :: x(2)
  integer :: k
  allocate (x(1)%v(4), x(2)%v(4), source=0)
  k = 1
  !$acc enter data copyin(x)
  !$acc enter data copyin(x(1)%v, x(2)%v)
  !$acc serial present(x, x(k)%v)
  x(k)%v(1) = 10
  call next(k)
  x(k)%v(1) = 20
  !$acc end serial
  !$acc exit data copyout(x(1)%v, x(2)%v)
  !$acc exit data delete(x)
  if (x(1)%v(1) /= 10 .or. x(2)%v(1) /= 20) then
    print *, 'expected 10 20, got', x(1)%v(1), x(2)%v(1)
    error stop
  end if
  print '(a)', 'PASS'
end program
