! See a_plain.f90.
program main
  implicit none
  integer :: a(50)
  a = 1
  !$acc data copy(a)
  call double(a, 50)
  !$acc end data
  if (any(a /= 2)) then
    print *, 'expected 2, got', a(1)
    error stop
  end if
  print '(a)', 'PASS'
end program
