! Every member of a common block is present, each by its own name; a clause on the block's name must find them.
! devices: host emu
program common_block_after_members
  implicit none
  real :: heat(16), gain
  common /stove/ heat, gain
  heat = 1.0
  gain = 3.0
  !$acc data copy(heat) copyin(gain)
  call warm_up
  !$acc end data
  if (any(heat /= 3.0)) error stop 'wrong heat'
  print '(a)', 'PASS'
end program
subroutine warm_up
  implicit none
  real :: heat(16), gain
  common /stove/ heat, gain
  integer :: plate
  !$acc parallel loop copy(/stove/)
  do plate = 1, 16
    heat(plate) = heat(plate) * gain
  end do
end subroutine
