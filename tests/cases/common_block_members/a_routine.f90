real function heated(plate)
  !$acc routine seq
  integer, value :: plate
  real :: heat(16), gain
  real(8) :: loss
  common /stove/ heat, gain, loss
  heated = heat(plate) * gain
end function
