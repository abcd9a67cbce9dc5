! A component that has a clause is the same variable under another subscript.
! devices: host emu
program main
  implicit none
  type patch
    integer, allocatable :: u(:)
  end type
  type(patch) :: x(2)
  integer :: seen(50), i, k, l
  allocate (x(1)%u(50), x(2)%u(50), source=1)
  k = 1 + command_argument_count()
  l = k
  !$acc data copyin(x)
  !$acc data copy(x(1)%u, x(2)%u)
  !$acc parallel loop present(x, x(k)%u) copyout(seen)
  do i = 1, 50
    x(k)%u(i) = 3
    x(l)%u(i) = x(l)%u(i) + i
    seen(i) = x(k)%u(i)
  end do
  !$acc end data
  !$acc end data
  if (seen(50) /= 53) then
    print *, 'expected 53, got', seen(50)
    error stop
  end if
  print '(a)', 'PASS'
end program
