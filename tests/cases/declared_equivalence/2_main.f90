program main
  use tables
  implicit none
  real :: found(6)
  integer :: i
  by_level = 3
  !$acc update device(by_level)
  !$acc parallel loop default(none) copyout(found)
  do i = 1, 6
    found(i) = flat(i)
  end do
  if (any(found /= 3)) error stop
  print *, 'PASS'
end program
