! A construct that self() sends to the host first waits for the queues of its wait clause.
program main
  implicit none
  integer :: a(1000), b(1000), i
  integer :: n
  n = command_argument_count()
  a = 0
  !$acc data copyin(a)
  !$acc parallel loop async(1)
  do i = 1, 1000
    a(i) = i
  end do
  !$acc update self(a) async(1)
  !$acc parallel loop wait(1) self(n < 10)
  do i = 1, 1000
    b(i) = 2 * a(i)
  end do
  !$acc wait
  !$acc end data
  if (b(1000) /= 2000) then
    print *, 'expected 2000, got', b(1000)
    error stop
  end if
  print '(a)', 'PASS'
end program
