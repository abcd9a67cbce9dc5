! Routines of each level, called from each level above it, with results and scratch arrays.
module routine_levels_code
  implicit none
  integer :: scale = 1, calls = 0
contains
  integer function reversed_dot(x, n)
    !$acc routine vector
    integer, intent(in) :: n, x(n)
    integer :: i, total, turned(64)
    !$acc loop vector
    do i = 1, n
      turned(n + 1 - i) = x(i) * scale
    end do
    total = 0
    !$acc loop vector reduction(+:total)
    do i = 1, n
      total = total + x(i) * turned(i)
    end do
    !$acc atomic update
    calls = calls + 1
    reversed_dot = total
  end function

  subroutine add_columns(a, n, m, total)
    !$acc routine worker
    integer, intent(in) :: n, m, a(n, m)
    integer, intent(inout) :: total
    integer :: j
    !$acc loop worker reduction(+:total)
    do j = 1, m
      total = total + reversed_dot(a(:, j), n)
    end do
    total = total + 1
  end subroutine

  subroutine add_planes(a, totals)
    !$acc routine gang
    integer, intent(in) :: a(:, :, :)
    integer, intent(out) :: totals(:)
    integer :: k, total
    !$acc loop gang private(total)
    do k = 1, size(a, 3)
      total = 0
      call add_columns(a(:, :, k), size(a, 1), size(a, 2), total)
      totals(k) = total + reversed_dot(a(:, 1, k), size(a, 1))
    end do
  end subroutine
end module

program routine_levels
  use routine_levels_code
  implicit none
  integer, parameter :: n = 50, m = 6, p = 3
  integer :: a(n, m, p), totals(p), expected(p), j, k, i
  a = reshape([(mod(i * 7, 11), i = 1, n * m * p)], shape(a))
  scale = 2
  do k = 1, p
    expected(k) = 1 + 2 * sum(a(:, :, k) * a(n:1:-1, :, k)) + 2 * sum(a(:, 1, k) * a(n:1:-1, 1, k))
  end do
  !$acc parallel num_gangs(2) copyin(a) copyout(totals)
  call add_planes(a, totals)
  !$acc end parallel
  if (any(totals /= expected) .or. calls /= p * (m + 1)) error stop 'FAIL gang'

  totals = 0
  !$acc serial copyin(a) copyout(totals)
  call add_planes(a, totals)
  !$acc end serial
  if (any(totals /= expected)) error stop 'FAIL serial'

  !$acc parallel loop gang copyin(a) copyout(totals)
  do k = 1, p
    totals(k) = 0
    do j = 1, m
      totals(k) = totals(k) + reversed_dot(a(:, j, k), n)
    end do
  end do
  if (any(totals /= [(2 * sum(a(:, :, k) * a(n:1:-1, :, k)), k = 1, p)])) error stop 'FAIL vector'
  print *, 'PASS'
end program
