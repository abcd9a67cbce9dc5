! An atomic sum is right when its addend is converted to the variable's kind.
program atomic_wide_sum
  implicit none
  integer(8) :: count, total
  integer :: i
  count = 0
  total = 0
  !$acc parallel loop copy(count, total)
  do i = 1, 100
    !$acc atomic update
    count = count + 1
    !$acc atomic update
    total = total + i
  end do
  if (count /= 100 .or. total /= 5050) error stop
  print '(a)', 'PASS'
end program
