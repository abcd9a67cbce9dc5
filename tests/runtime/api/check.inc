subroutine check(holds)
  logical, intent(in) :: holds
  integer, save :: count = 0
  count = count + 1
  if (.not. holds) error stop count
end subroutine check
