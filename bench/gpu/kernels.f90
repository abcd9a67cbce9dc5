! The loops of the GPU benchmark, on a module's allocatables and on assumed-shape dummies.
module kernels
  implicit none
  real(8), allocatable :: a(:), b(:), c(:), u(:, :), v(:, :), sums(:)

contains

  subroutine triad_allocatable(scale)
    real(8), value :: scale
    integer :: i
    !$acc parallel loop present(a, b, c)
    do i = 1, size(a)
      a(i) = b(i) + scale*c(i)
    end do
  end subroutine

  subroutine triad_dummy(x, y, z, scale)
    real(8), intent(out) :: x(:)
    real(8), intent(in) :: y(:), z(:)
    real(8), value :: scale
    integer :: i
    !$acc parallel loop present(x, y, z)
    do i = 1, size(x)
      x(i) = y(i) + scale*z(i)
    end do
  end subroutine

  real(8) function dot_allocatable() result(total)
    integer :: i
    total = 0
    !$acc parallel loop present(b, c) reduction(+:total)
    do i = 1, size(b)
      total = total + b(i)*c(i)
    end do
  end function

  real(8) function dot_dummy(y, z) result(total)
    real(8), intent(in) :: y(:), z(:)
    integer :: i
    total = 0
    !$acc parallel loop present(y, z) reduction(+:total)
    do i = 1, size(y)
      total = total + y(i)*z(i)
    end do
  end function

  subroutine stencil_allocatable()
    integer :: i, j
    !$acc parallel loop collapse(2) present(u, v)
    do j = 2, size(u, 2) - 1
      do i = 2, size(u, 1) - 1
        v(i, j) = 0.25d0*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
      end do
    end do
  end subroutine

  subroutine stencil_dummy(old, new)
    real(8), intent(in) :: old(:, :)
    real(8), intent(inout) :: new(:, :)
    integer :: i, j
    !$acc parallel loop collapse(2) present(old, new)
    do j = 2, size(old, 2) - 1
      do i = 2, size(old, 1) - 1
        new(i, j) = 0.25d0*(old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
      end do
    end do
  end subroutine

  subroutine nested_allocatable()
    integer :: i, j
    real(8) :: total
    !$acc parallel loop gang present(u, sums) private(total)
    do j = 1, size(u, 2)
      total = 0
      !$acc loop vector reduction(+:total)
      do i = 1, size(u, 1)
        total = total + u(i, j)
      end do
      sums(j) = total
    end do
  end subroutine

  subroutine nested_dummy(matrix, totals)
    real(8), intent(in) :: matrix(:, :)
    real(8), intent(out) :: totals(:)
    integer :: i, j
    real(8) :: total
    !$acc parallel loop gang present(matrix, totals) private(total)
    do j = 1, size(matrix, 2)
      total = 0
      !$acc loop vector reduction(+:total)
      do i = 1, size(matrix, 1)
        total = total + matrix(i, j)
      end do
      totals(j) = total
    end do
  end subroutine

  ! So little work that its time is that of a launch and a wait.
  subroutine launch_allocatable()
    integer :: i
    !$acc parallel loop present(a)
    do i = 1, 1
      a(i) = a(i) + 1
    end do
  end subroutine
end module
