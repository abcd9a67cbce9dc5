subroutine check(holds, what)
  logical, intent(in) :: holds
  character(*), intent(in) :: what
  if (holds) return
  print *, 'FAIL: ', what
  stop 1
end subroutine
