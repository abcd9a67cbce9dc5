module ramps
  implicit none
contains
  function ramp(n) result(r)
    integer, intent(in) :: n
    real :: r(n)
    integer :: i
    !$acc parallel loop copyout(r)
    do i = 1, n
      r(i) = i
    end do
  end function

  function filled() result(r)
    real :: r(8)
    call fill(r)
  end function

  function passed_on() result(r)
    real :: r(8)
    r = ramp(8)
  end function

  function in_place() result(r)
    real :: r(8)
    !$acc kernels default(present)
    r = 4.5
    !$acc end kernels
  end function

  subroutine fill(a)
    real :: a(:)
    !$acc kernels
    a = 4.5
    !$acc end kernels
  end subroutine
end module
