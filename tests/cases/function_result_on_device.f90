! An array function whose kernel has copyout(result), assigned to a present array, should fill that array's device copy.
! devices: host emu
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
end module
program main
  use ramps
  implicit none
  real, target :: held(8)
  real :: twice(8)
  integer :: i
  !$acc data create(held)
  held = ramp(8)
  !$acc parallel loop copyout(twice)
  do i = 1, 8
    twice(i) = 2*held(i)
  end do
  !$acc end data
  if (.not. sum(twice) == 72) error stop
  print *, 'PASS'
end program
