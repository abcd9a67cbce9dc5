! A kernel reaches each of two sections of one array that have clauses.
! devices: host emu
program main
  implicit none
  integer :: u(50, 2), i
  u(:, 1) = [(i, i = 1, 50)]
  u(:, 2) = -1
  !$acc parallel loop copyin(u(:, 1)) copyout(u(:, 2))
  do i = 1, 50
    u(i, 2) = 2 * u(i, 1)
  end do
  if (any(u(:, 2) /= 2 * u(:, 1))) then
    print *, 'expected 2 100, got', u(1, 2), u(50, 2)
    error stop
  end if
  print '(a)', 'PASS'
end program
