! The loop names a variable that nothing declares.
! Change factr to factor, and compile again.
subroutine rescale(factor, x)
  implicit none
  real :: factor, x(100)
  integer :: i

  !$acc parallel loop
  do i = 1, 100
    x(i) = factr*x(i)
  end do
end subroutine
