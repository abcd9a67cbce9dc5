! usage: PROGRAM SIDE REPEATS
! Times the kernels of this folder and some transfers, and checks their results. SIDE is a multiple
! of 64. main.cu does the same.
program main
  use caller
  use timing
  use typical
  implicit none
  integer, parameter :: levels = 64
  integer :: side

  side = argument(1)
  call time_cube(side/16)
  call time_columns(side*side/256)
  call time_components(side/2)
  call time_matrices(side/4)

contains

  subroutine time_cube(n)
    integer, intent(in) :: n
    allocate (u(0:n + 1, 0:n + 1, 0:n + 1), v(0:n + 1, 0:n + 1, 0:n + 1))
    u = 1
    v = 0
    !$acc data copyin(u, v)
    do while (is_timing('stencil3', 'typical'))
      call stencil3(n, n, n, 2d0, 3d0)
    end do
    do while (is_timing('x_face', 'transfer'))
      !$acc update self(v(1, 1:n, 1:n))
    end do
    call check(all(v(1, 1:n, 1:n) == 20))
    do while (is_timing('y_face', 'transfer'))
      !$acc update self(v(1:n, 1, 1:n))
    end do
    call check(all(v(1:n, 1, 1:n) == 20))
    do while (is_timing('download', 'transfer'))
      !$acc update self(v(:, :, 1:n/8 + 1))
    end do
    call check(all(v(1:n, 1:n, 1) == 20))
    do while (is_timing('upload', 'transfer'))
      !$acc update device(u(:, :, 1:n/8 + 1))
    end do
    do while (is_timing('both_async', 'transfer'))
      !$acc update device(u(:, :, 1:n/8 + 1)) async(1)
      !$acc update self(v(:, :, n - n/8:n)) async(2)
      !$acc wait
    end do
    call check(all(v(1:n, 1:n, n) == 20))
    !$acc end data
    deallocate (u, v)
  end subroutine

  ! With nothing beside its diagonal of ones, a system is its own solution.
  subroutine time_columns(count)
    integer, intent(in) :: count
    real(8), allocatable :: a(:, :), b(:, :), c(:, :), x(:, :)
    real(8) :: found
    allocate (a(count, levels), c(count, levels), source=0d0)
    allocate (b(count, levels), x(count, levels), source=1d0)
    !$acc data copyin(a, b, c) copy(x)
    do while (is_timing('column', 'typical'))
      call column(count, levels, a, b, c, x)
    end do
    do while (is_timing('total', 'typical'))
      found = total(size(x), x)
    end do
    call check(found == size(x))
    do while (is_timing('routine', 'typical'))
      call routine(x, a, 1d0)
    end do
    !$acc end data
    call check(all(x == 0))
  end subroutine

  subroutine time_components(n)
    integer, intent(in) :: n
    type(field) :: f
    allocate (f%rho(n, n), f%e(n, n), f%p(n, n), source=2d0)
    f%gamma = 3
    f%nx = n
    f%ny = n
    !$acc enter data copyin(f)
    !$acc enter data copyin(f%rho, f%e, f%p)
    do while (is_timing('components', 'typical'))
      call components(f)
    end do
    !$acc exit data copyout(f%p) delete(f%rho, f%e)
    !$acc exit data delete(f)
    call check(all(f%p == 8))
  end subroutine

  subroutine time_matrices(n)
    integer, intent(in) :: n
    real(8), allocatable :: a(:, :), b(:, :), c(:, :)
    allocate (a(n, n), b(n, n), c(n, n), source=1d0)
    a(1, 2) = 2
    !$acc data copyin(a) copy(b, c)
    do while (is_timing('transposed', 'typical'))
      call transposed(n, a, b)
    end do
    do while (is_timing('matmul16', 'typical'))
      call matmul16(n, a, b, c)
    end do
    !$acc end data
    call check(b(2, 1) == 2 .and. c(1, 1) == n + 3 .and. c(n, n) == n)
  end subroutine
end program
