! Intrinsics give the same in the parallel loops of `kernels` as in one thread, and as on the host.
module extremes
  use ieee_arithmetic
  implicit none
contains
  subroutine compare(a, mask, what)
    real(8) :: a(0:), on_host(4), in_parallel(4), in_order(4)
    logical, optional :: mask(:)
    character(*) :: what
    on_host = [maxval(a), minval(-a), maxval(a, mask=mask), minval(a, 1, a > 5)]
    !$acc kernels
    in_parallel(1) = maxval(a)
    in_parallel(2) = minval(-a)
    in_parallel(3) = maxval(a, mask=mask)
    in_parallel(4) = minval(a, 1, a > 5)
    !$acc end kernels
    !$acc serial
    in_order = [maxval(a), minval(-a), maxval(a, mask=mask), minval(a, 1, a > 5)]
    !$acc end serial
    if (.not. all(same(in_parallel, on_host) .and. same(in_order, on_host))) error stop what
  end subroutine

  elemental logical function same(x, y)
    real(8), intent(in) :: x, y
    same = x == y .or. (ieee_is_nan(x) .and. ieee_is_nan(y))
  end function
end module

program main
  use extremes
  implicit none
  real(8) :: a(700)
  complex :: z(300), dot
  logical :: odd(700), meets
  integer :: g(-1:28, 20), h(20, 30), start(30, 20), i
  odd = [(mod(i, 2) == 1, i = 1, 700)]
  a = ieee_value(a, ieee_quiet_nan)
  call compare(a, odd, 'nothing but NaNs')
  call compare(a(:0), odd(:0), 'nothing')
  a(400) = -3
  call compare(a, odd, 'one number among NaNs')
  a(401) = 9
  call compare(a, what='an absent mask')
  a = ieee_value(a, ieee_negative_inf)
  call compare(a, odd .and. .false., 'infinities')

  z = [(cmplx(mod(i, 3), 1), i = 1, 300)]
  start = reshape([(i, i = 1, 600)], [30, 20])
  g = start
  !$acc kernels
  dot = dot_product(z, z)
  meets = dot_product(odd, .not. odd)
  g = cshift(g, 3) + cshift(g, -1, 2)
  h = transpose(g)
  !$acc end kernels
  if (dot /= (800, 0) .or. meets) error stop 'dot_product'
  start = cshift(start, 3) + cshift(start, -1, 2)
  if (any(h /= transpose(start))) error stop 'cshift'
  print '(a)', 'PASS'
end program
