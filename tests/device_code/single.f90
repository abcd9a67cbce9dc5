module cases
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: k = 4
contains
  subroutine compute(input, n, r)
    !$acc routine seq
    real(8), intent(in) :: input
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    include 'reals.inc'
  end subroutine

  pure complex(k) function twice(z)
    !$acc routine seq
    complex(k), value :: z
    twice = 2*z
  end function
end module

include 'compare.inc'
