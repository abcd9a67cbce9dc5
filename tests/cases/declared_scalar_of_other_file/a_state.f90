! A construct in another file reads the device's value of a declared module scalar.
module state
  implicit none
  real :: dt = 1
  !$acc declare create(dt)
contains
  subroutine choose_dt()
    !$acc serial present(dt)
    dt = 0.25
    !$acc end serial
  end subroutine
end module
