! self(flag) runs the region on the host when the variable is true.
program main
  implicit none
  integer :: a(10), i
  logical :: on_host
  on_host = command_argument_count() == 0
  a = 0
  !$acc data copyin(a)
  !$acc parallel loop self(on_host)
  do i = 1, 10
    a(i) = i
  end do
  !$acc end data
  if (a(10) /= 10) then
    print *, 'expected 10, got', a(10)
    error stop
  end if
  print '(a)', 'PASS'
end program
