! Elemental intrinsics on reals and complexes. -fdefault-real-8 runs them in double precision.
! RUN: compare-device %s
! RUN: compare-device %s -fdefault-real-8 -fdefault-double-8
module cases
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: k = kind(1.0)
contains
  subroutine compute(input, n, r)
    !$acc routine seq
    real(8), intent(in) :: input
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    real(k) :: x, y, zero, specials(7), v(4)
    complex(k) :: z, w, cuts(8)
    integer :: i
    x = real(input, k)
    y = -n*x
    zero = x - x
    z = cmplx(x, y, k)
    w = cmplx(-2*x, 1 + x, k)
    specials = [zero, x*huge(x), tiny(x)*x/8, 1/zero, zero/zero, y, 2.5_k + zero]
    cuts = [cmplx(2 + x, zero, k), cmplx(2 + x, -zero, k), cmplx(-2 - x, zero, k), &
            cmplx(-2 - x, -zero, k), cmplx(zero, 1 + x, k), cmplx(-zero, -1 - x, k), z, w]

    r(:8, 1) = [abs(y), aint(y), anint(y), dim(x, y), sign(x, y), max(x, y), min(x, y), sqrt(x)]
    r(:7, 2) = [sin(y), cos(y), tan(y), asin(x), acos(x), atan(y), atan2(x, y)]
    r(:6, 3) = [sinh(y), cosh(y), tanh(y), asinh(y), acosh(1 - y), atanh(x)]
    r(:7, 4) = [sind(y), cosd(y), tand(y), asind(x), atan2d(x, y), sinpi(x/2), acospi(x)]
    r(:7, 5) = [exp(y), log(x), log10(x), hypot(x, y), gamma(x), log_gamma(x), x**y]
    r(:4, 6) = [erf(x), erfc(x), erfc_scaled(y/2), erfc_scaled(300*x)]
    r(:6, 7) = [bessel_j0(x), bessel_j1(x), bessel_jn(n, 9*x), bessel_y0(x/2), bessel_y1(x), bessel_yn(n, x)]
    r(:n + 1, 8) = bessel_jn(0, n, x) + bessel_jn(0, n, zero)
    r(:n, 9) = bessel_yn(1, n, x)
    r(:7, 10) = [y**n, y**(-n), y**int(n, 8), y**2, y**7, y**(-2), y**(n - n)]
    r(:6, 11) = [ceiling(y), floor(y), nint(y), nint(specials(7)), nint(-specials(7)), int(y)]
    r(:2, 12) = [nint(y*1e12_k, 8), floor(y, 8)]
    r(:6, 13) = [mod(y, 0.7_k), mod(1e20_k*x, 3.0_k), modulo(y, 0.7_k), modulo(-y, -0.7_k), &
                 modulo(4*x, -x), modulo(y, -0.7_k)]
    r(:7, 14) = exponent(specials)
    r(:7, 15) = fraction(specials)
    r(:7, 16) = spacing(specials)
    r(:7, 17) = rrspacing(specials)
    r(:7, 18) = scale(specials, -n)
    r(:7, 19) = set_exponent(specials, n)
    r(:2, 20) = [nearest(x, y) - x, nearest(y, x) - y]
    r(:7, 21) = merge(1, 0, ieee_is_nan(specials)) + merge(2, 0, ieee_is_finite(specials)) + &
                merge(4, 0, ieee_is_normal(specials)) + merge(8, 0, ieee_class(specials) == ieee_positive_inf)
    r(:8, 22) = [ieee_value(x, ieee_negative_inf), ieee_copy_sign(x, y), ieee_fma(x, y, x), ieee_logb(y), &
                 ieee_max_num(x, specials(5)), ieee_next_up(x) - x, ieee_rem(y, 0.7_k), ieee_rint(specials(7))]
    v = [x, y, x*y, 1 + x]
    r(:4, 23) = [norm2(v), norm2(v*(huge(x)/64)), norm2(v(:n - n)), norm2(v*sqrt(tiny(x))/4096)/sqrt(tiny(x))]

    r(:7, 24) = [z*w, z/w, w/z, conjg(z), -z, (z*(huge(x)/64))/(w*(huge(x)/64)), x/z]
    r(:2, 25) = [abs(z), abs(z*(huge(x)/64))]
    r(:8, 26) = [z**w, z**n, z**(-n), z**int(n, 8), z**3, z**x, x**z, (z - z)**(1 + x)]
    r(:8, 27) = sqrt(cuts)
    r(:3, 28) = [sqrt(z - z), sqrt(z*(huge(x)/8)), sqrt(z*tiny(x))]
    r(:8, 29) = exp(cuts)
    r(:8, 30) = log(cuts)
    r(:24, 31) = [sin(cuts), cos(cuts), tan(cuts)]
    r(:24, 32) = [sinh(cuts), cosh(cuts), tanh(cuts)]
    r(:24, 33) = [asin(cuts), acos(cuts), atan(cuts)]
    r(:24, 34) = [asinh(cuts), acosh(cuts), atanh(cuts)]
    r(:2, 35) = [tanh(cmplx(1000*x, y, k)), cmplx(real(log(cmplx(1.0_k, x/1e4_k, k))), kind=k)]
    r(:n, 36) = [(twice(z)**i, i=1, n)]
  end subroutine

  pure complex(k) function twice(z)
    !$acc routine seq
    complex(k), value :: z
    twice = 2*z
  end function
end module

include 'compare.inc'
