! y = a*x + y, in parallel.
subroutine saxpy(n, a, x, y)
  integer, intent(in) :: n
  real, intent(in) :: a, x(n)
  real, intent(inout) :: y(n)
  integer :: i

  !$acc parallel loop
  do i = 1, n
    y(i) = a*x(i) + y(i)
  end do
end subroutine
