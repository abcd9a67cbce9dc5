! Transformational intrinsics, with constant and with variable sizes and dimensions.
! RUN: compare-device %s
module cases
  implicit none
contains
  subroutine compute(x, n, r)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    real(8) :: a(n, 0:2), v(n), m(3, 3), cube(2, 3, 2), nan
    integer :: k(n, 3), i, j, d
    complex :: z(3)
    logical :: odd(n, 3)
    a = reshape([(sin(x*i), i=1, 3*n)], [n, 3])
    k = reshape([(mod(i*i, 7), i=1, 3*n)], shape(k))
    cube = reshape([(cos(x*i), i=1, 12)], [2, 3, 2])
    v = a(:, 1)
    m = a(:3, :)
    z = cmplx(m(1, :), m(2, :))
    odd = mod(k, 2) == 1
    d = 1 + mod(n, 2)
    nan = (x - x)/(x - x)

    r(:6, 1) = [sum(a), product(v), maxval(a), minval(a), sum(a, odd), maxval(v, v > 9)]
    r(:7, 2) = [sum(k), product(k(:, 1) + 1), maxval(k), minval(k, k > 9), iall(k + 8), iany(k), iparity(k, odd)]
    r(:3, 3) = [sum(z), product(z), dot_product(z, z(3:1:-1))]
    r(:n, 4) = sum(a, 2) + maxval(a*a, 2) - minval(a, 2, odd) + product(a, 2) + norm2(a, 2)
    r(:size(a, 3 - d), 5) = sum(a, d) + maxval(k, d) + count(odd, d) + iany(k, d) + norm2(a, d)
    r(:4, 6) = reshape(sum(cube, 2), [4])
    r(:size(cube)/size(cube, d + 1), 7) = pack(maxval(cube, d + 1), .true.)
    r(:5, 8) = merge(1, 0, [any(odd), all(odd), parity(odd), dot_product(odd(:, 1), odd(:, 2)), all(odd(:0, :))])
    r(:3, 9) = merge(1, 0, any(odd, 1)) + merge(2, 0, all(k > 0, 1)) + merge(4, 0, parity(odd, 1))
    r(:10, 10) = [maxloc(a), minloc(a, odd), maxloc(k), maxloc(k, back=.true.), minloc(a, a > 9)]
    r(:size(a, 3 - d), 11) = maxloc(k, d, back=n > 4) + 10*minloc(a, d)
    r(:8, 12) = [findloc(k, 4), findloc(k, 2.0, back=.true.), findloc(k, 99), findloc(odd, .true., k > 0)]
    r(:3, 13) = findloc(k, 4, 1) + 10*findloc(v, v(2), 1) + 100*findloc(z, z(3), 1)
    r(:4, 14) = [maxval([nan, x, -x]), minval([x, nan, -x]), maxval([nan, nan]), dble(maxloc([nan, x, nan], 1))]
    r(:2, 15) = masked(v) + [0d0, masked(v, v > 0.5d0)]

    r(:n, 16) = matmul(a, m(:, 1))
    r(:3, 17) = matmul(v, k) + matmul(transpose(a), v) + matmul(m, z)
    m = matmul(matmul(m, transpose(m)), exp(m))
    r(:9, 18) = reshape(m, [9])
    r(:9, 19) = merge(1, 0, reshape(matmul(transpose(odd), odd), [9]))
    r(:n, 20) = cshift(v, 1) + 2*cshift(v, -n - 2) + 4*eoshift(v, 2) + 8*eoshift(v, -1, x)
    r(:3*n, 21) = reshape(cshift(a, [1, -1, n], 1) + cshift(k, n, d), [3*n])
    r(:3*n, 22) = reshape(eoshift(a, [(i - 2, i=1, n)], v, 2) + eoshift(k, 1, dim=d), [3*n])
    r(:16, 23) = reshape(reshape(v, [4, 4], [x, -x, 2*x], [d, 3 - d]), [16])
    r(:9, 24) = reshape(spread(m(1, :), 1, 3)*spread(m(:, 2), 2, 3), [9])
    r(:2*n, 25) = reshape(spread(v, d, 2), [2*n]) + spread(x, 1, 2*n)
    r(:count(odd), 26) = pack(a, odd)
    r(:n, 27) = pack(k(:, 2), odd(:, 1), k(:, 3)) + unpack(v, odd(:, 1), -x) + unpack(v, odd(:, 2), a(:, 0))
    r(:8, 28) = [shape(a), lbound(a), ubound(a), lbound(a, d), size(a, d)]
    r(:n*(n + 1)/2, 29) = [((i*j, i=1, j), j=1, n)]
    r(:2*n + 2, 30) = [v, x, -v, x]
    r(:3, 31) = [ranked(a), ranked(v(::2)), ranked(x)]
  end subroutine

  real(8) function masked(v, mask)
    !$acc routine seq
    real(8), intent(in) :: v(:)
    logical, intent(in), optional :: mask(:)
    masked = sum(v, mask=mask) + maxloc(v, 1, mask)
  end function

  integer function ranked(a)
    !$acc routine seq
    real(8), intent(in) :: a(..)
    ranked = rank(a) + 10*size(a) + 1000*sum(shape(a) + ubound(a)) + merge(5, 0, is_contiguous(a))
  end function
end module

include 'compare.inc'
