subroutine stuck(a)
  real :: a(3)
  !$acc parallel loop
  do i = 1, 3, 0
    a(i) = 1
  end do
end subroutine stuck
