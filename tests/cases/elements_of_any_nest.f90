! Each iteration of a nest runs once and finds its own elements, whatever the bounds, strides and
! sizes, and array assignments are right whether or not their pointers overlap.
module nests
  implicit none
  type slot
    real, pointer :: v(:, :)
  end type
contains
  subroutine count_visits(a, nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    integer :: a(-1:, 2:, 0:), b(0:nx, ny, -nz:-1), i, j, k
    a = 0
    !$acc parallel loop collapse(3) copy(a) copyout(b)
    do k = nz, 1, -1
      do j = 1, ny
        do i = 0, 2*nx - 1, 2
          if (a(i/2 - 1, j + 1, k - 1) < 0) error stop 'not zero'
          a(i/2 - 1, j + 1, k - 1) = a(i/2 - 1, j + 1, k - 1) + 1
          b(i/2 + 1, j, -k) = j + 1000*k
        end do
      end do
    end do
    if (sum(a) /= nx*ny*nz .or. any(a(:nx - 2, :ny + 1, :nz - 1) /= 1)) error stop 'visits'
    do k = 1, nz
      do j = 1, ny
        if (any(b(1:, j, -k) /= j + 1000*k)) error stop 'elements'
      end do
    end do
  end subroutine

  integer function corners(a, b)
    !$acc routine seq
    integer, intent(in) :: a(:, :), b(0:, -1:)
    corners = a(1, 1) + 10*a(2, size(a, 2)) + 100*b(0, -1) + 1000*b(1, 0)
  end function

  subroutine pass_bounds()
    integer, allocatable :: a(:, :)
    integer :: found
    allocate (a(5:6, -3:-1))
    a(:, :) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    !$acc serial copyout(found)
    found = corners(a, a(:, -1:-3:-1))
    !$acc end serial
    if (found /= 4561) error stop 'bounds of dummies'
  end subroutine

  subroutine rescale(m, n)
    integer, intent(in) :: m, n
    integer :: w(n, n), t(m, n, n), i, j, visits
    w = 2
    t = reshape([(i, i = 1, m*n*n)], shape(t))
    visits = 0
    !$acc parallel loop collapse(2) reduction(+:visits)
    do j = 1, n
      do i = 1, n
        t(1:m, i, j) = w(i, j)*t(1:m, i, j)
        w(i, j) = w(i, j) + 1
        visits = visits + 1
      end do
    end do
    if (any(t /= reshape([(2*i, i = 1, m*n*n)], shape(t)))) error stop 'statement'
    if (any(w /= 3) .or. visits /= n*n) error stop 'beside the statement'
  end subroutine

  subroutine add(whole, to, from)
    real, target :: whole(:, :)
    real, pointer, intent(in) :: to(:, :), from(:, :)
    real :: expected(size(to, 1), size(to, 2))
    type(slot) :: s(2)
    integer :: i
    whole = reshape([(i, i = 1, size(whole))], shape(whole))
    s(1)%v => to
    s(2)%v => from
    expected = to + 2*from
    !$acc data copy(whole) copyin(s) attach(s(1)%v, s(2)%v)
    !$acc kernels
    s(1)%v(:, :) = s(1)%v + 2*s(2)%v
    !$acc end kernels
    !$acc end data
    if (any(to /= expected)) error stop 'pointers'
  end subroutine
end module

program main
  use nests
  integer :: a(140, 40, 12), m
  real, target :: whole(40, 20)
  call count_visits(a, 131, 29, 7)
  call count_visits(a(::2, 40:1:-1, :), 1, 40, 12)
  call count_visits(a, 3, 1, 5)
  call count_visits(a, 5, 0, 5)
  do m = 0, 40, 5
    call rescale(m, 9)
  end do
  call rescale(1, 20)
  call pass_bounds()
  call add(whole, whole(:, 1:10), whole(:, 11:20))
  call add(whole, whole(:, 1:10), whole(:, 1:10))
  call add(whole, whole(:, 2:11), whole(:, 1:10))
  call add(whole, whole(:, 10:19), whole(:, 10:1:-1))
  call add(whole, whole(2:, :), whole(:39, :))
  print *, 'PASS'
end program
