module kernels
  use kinds
  implicit none
contains
  subroutine axpy(a, x, y)
    real(wp), intent(in) :: a, x(:)
    real(wp), intent(inout) :: y(:)
    integer :: i
    !$acc parallel loop copyin(x) copy(y)
    do i = 1, size(x)
      y(i) = y(i) + a * x(i)
    end do
  end subroutine axpy
end module kernels
