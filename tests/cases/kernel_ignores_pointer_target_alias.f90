! In a kernel, a target shows each store through a pointer to it.
! devices: host emu
program main
  implicit none
  integer, target :: total
  integer, pointer :: p
  integer :: running(50), i
  total = 0
  p => total
  !$acc kernels
  do i = 1, 50
    p = p + i
    running(i) = total
  end do
  !$acc end kernels
  if (running(50) /= 1275) then
    print *, 'expected 1275, got', running(50)
    error stop
  end if
  print '(a)', 'PASS'
end program
