! Kernels that hold many addresses, and still run at full occupancy: see compiled_test.sh.
module occupancy
  implicit none
  type grid
    integer :: nx, ny, nz
    real, allocatable :: t(:, :, :), k(:, :, :)
  end type
contains
  subroutine components(g)
    type(grid) :: g
    integer :: i, j, k
    !$acc parallel loop collapse(3) present(g)
    do k = 1, g%nz
      do j = 1, g%ny
        do i = 1, g%nx
          g%t(i, j, k) = g%k(i + 1, j, k) - g%k(i, j, k - 1)
        end do
      end do
    end do
  end subroutine

  subroutine sparse_product(n, row, column, values, x, y)
    integer :: n, row(:), column(:), i, k
    real(8) :: values(:), x(:), y(:), s
    !$acc parallel loop gang worker vector_length(32) present(row, column, values, x, y)
    do i = 1, n
      s = 0
      !$acc loop vector reduction(+:s)
      do k = row(i), row(i + 1) - 1
        s = s + values(k)*x(column(k))
      end do
      y(i) = s
    end do
  end subroutine
end module
