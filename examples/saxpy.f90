! y = a*x + y, and a sum to show that it worked.
program saxpy
  implicit none
  integer, parameter :: n = 1000
  real :: x(n), y(n), total
  integer :: i

  x = [(real(i), i = 1, n)]
  y = 1
  total = 0
  !$acc parallel loop copyin(x) copy(y) reduction(+:total)
  do i = 1, n
    y(i) = 2*x(i) + y(i)
    total = total + y(i)
  end do
  if (total /= 1002000) error stop 'FAIL'
  print '(a, f0.0)', 'PASS: the sum is ', total
end program
