! `routine(name)` gives its level to an external procedure that has no interface.
subroutine bump(x, n)
  !$acc routine vector
  implicit none
  integer :: n, x(n), i
  !$acc loop vector
  do i = 1, n
    x(i) = x(i) + i
  end do
end subroutine
