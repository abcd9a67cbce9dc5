! A common block and its members are the same data, whichever a clause names first.
program common_block_members
  implicit none
  interface
    real function heated(plate)
      !$acc routine seq
      integer, value :: plate
    end function
  end interface
  real :: heat(16), gain
  real(8) :: loss
  common /stove/ heat, gain, loss
  integer :: plate
  heat = 1
  gain = 3
  loss = 0
  !$acc data copy(heat, loss) copyin(gain)
  call warm_up
  !$acc end data
  if (any(heat /= 3) .or. loss /= 1) error stop 'every member'

  !$acc enter data copyin(heat)
  call warm_up
  !$acc exit data copyout(heat)
  if (any(heat /= 9) .or. loss /= 2) error stop 'one member'

  !$acc enter data copyin(gain)
  !$acc enter data copyin(heat, loss)
  gain = 2
  !$acc update device(/stove/)
  !$acc enter data copyin(/stove/)
  call warm_up
  !$acc exit data delete(heat, gain, loss)
  !$acc update self(/stove/)
  !$acc exit data delete(heat, gain, loss)
  if (any(heat /= 18) .or. loss /= 3) error stop 'directives on the block'

  !$acc data copy(/stove/)
  !$acc parallel loop copy(heat) present(gain)
  do plate = 1, 16
    heat(plate) = gain
  end do
  !$acc end data
  if (any(heat /= 2)) error stop 'members after the block'

  !$acc data copy(heat)
  !$acc parallel loop
  do plate = 1, 16
    heat(plate) = heated(plate)
  end do
  !$acc data copyin(gain)
  !$acc parallel loop
  do plate = 1, 16
    heat(plate) = heated(plate)
  end do
  !$acc end data
  !$acc end data
  if (any(heat /= 8)) error stop 'a routine of another file'
  print '(a)', 'PASS'
end program

subroutine warm_up
  implicit none
  real :: heat(16), gain
  real(8) :: loss
  common /stove/ heat, gain, loss
  integer :: plate
  !$acc parallel loop copy(/stove/)
  do plate = 1, 16
    heat(plate) = heat(plate) * gain
    if (plate == 1) loss = loss + 1
  end do
end subroutine
