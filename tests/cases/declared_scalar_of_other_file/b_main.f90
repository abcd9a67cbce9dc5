! See a_state.f90.
program main
  use state
  implicit none
  real :: u(50)
  integer :: i
  call choose_dt()
  !$acc parallel loop copyout(u)
  do i = 1, 50
    u(i) = dt
  end do
  if (any(u /= 0.25)) then
    print *, 'expected 0.25, got', u(1)
    error stop
  end if
  print '(a)', 'PASS'
end program
