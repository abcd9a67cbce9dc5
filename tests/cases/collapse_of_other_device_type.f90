! A collapse for another device type leaves the inner loop sequential.
! devices: host emu
program main
  implicit none
  integer :: a(30, 30), i, j
  a = 1
  !$acc parallel loop device_type(radeon) collapse(2)
  do j = 1, 30
    do i = 2, 30
      a(i, j) = a(i - 1, j) + 1
    end do
  end do
  if (any(a(30, :) /= 30)) then
    print *, 'expected 30, got', minval(a(30, :))
    error stop
  end if
  print '(a)', 'PASS'
end program
