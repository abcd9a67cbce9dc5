! In kernels, a scalar shows each store through its associate name.
! devices: host emu
program main
  implicit none
  integer :: a(100), total, i
  a = 1
  total = 0
  associate (t => total)
    !$acc kernels
    do i = 1, 100
      t = t + a(i)
      a(i) = total
    end do
    !$acc end kernels
  end associate
  if (a(100) /= 100) then
    print *, 'expected 100, got', a(100)
    error stop
  end if
  print '(a)', 'PASS'
end program
