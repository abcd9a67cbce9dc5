! gang(static:n) deals out chunks of n, so a gang reads only what it has written.
! devices: host emu
program main
  implicit none
  integer :: fine(400), coarse(100), i
  fine = 0
  !$acc parallel num_gangs(8) vector_length(1) copy(fine) copyout(coarse)
  !$acc loop gang(static:4)
  do i = 1, 400
    fine(i) = 1
  end do
  !$acc loop gang(static:1)
  do i = 1, 100
    coarse(i) = sum(fine(4 * i - 3:4 * i))
  end do
  !$acc end parallel
  if (any(coarse /= 4)) then
    print *, 'expected 4, got as little as', minval(coarse)
    error stop
  end if
  print '(a)', 'PASS'
end program
