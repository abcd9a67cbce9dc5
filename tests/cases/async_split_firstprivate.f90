! A firstprivate scalar of an async construct that becomes several launches has its value of then.
! devices: host emu
program main
  implicit none
  integer :: a(1000), b(1000), c, k, i
  a = 0
  b = 0
  !$acc data copy(a, b)
  do k = 1, 20
    c = k
    !$acc parallel async(1) firstprivate(c)
    c = 2 * c
    !$acc loop
    do i = 1, 1000
      a(i) = a(i) + c
    end do
    !$acc loop
    do i = 1, 1000
      b(i) = a(i)
    end do
    !$acc end parallel
  end do
  !$acc wait(1)
  !$acc end data
  if (any(a /= 420)) then
    print *, 'expected 420, got', a(1)
    error stop
  end if
  print '(a)', 'PASS'
end program
