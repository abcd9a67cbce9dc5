! See a_work.f90.
program main
  use work
  implicit none
  integer :: a(400), i
  !$acc parallel num_gangs(8) copyout(a)
  shift = shift + 1
  !$acc loop gang
  do i = 1, 400
    a(i) = shift
  end do
  !$acc end parallel
  if (any(a /= 6) .or. shift /= 5) then
    print *, 'expected 6 6 5, got', minval(a), maxval(a), shift
    error stop
  end if
  print '(a)', 'PASS'
end program
