program main
  implicit none
  integer :: a(20, 4), j
  external bump
  !$acc routine(bump) vector
  a = 0
  !$acc parallel loop gang
  do j = 1, 4
    call bump(a(1, j), 20)
  end do
  if (any(a(20, :) /= 20)) error stop
  print '(a)', 'PASS'
end program
