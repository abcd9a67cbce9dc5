! The heat equation on a square grid, by explicit steps of the five-point stencil.
module solver
  use plate, only: dp
  implicit none
contains

  ! Takes one step, and gives the largest change of any point. The edges keep their values.
  subroutine advance(n, u, next, change)
    integer, intent(in) :: n
    real(dp), intent(inout) :: u(n, n)
    real(dp), intent(out) :: next(n, n), change
    integer :: i, j

    change = 0
    !$acc parallel loop collapse(2) present(u, next) reduction(max:change)
    do j = 2, n - 1
      do i = 2, n - 1
        next(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4
        change = max(change, abs(next(i, j) - u(i, j)))
      end do
    end do

    !$acc kernels present(u, next)
    u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
    !$acc end kernels
  end subroutine
end module
