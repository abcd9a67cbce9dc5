! Enters the array, and never exits it.
subroutine enter(a, value)
  implicit none
  integer :: a(100), value, seen
  !$acc enter data copyin(a(3:))
  !$acc serial present(a(3:)) copyout(seen)
  seen = a(100)
  !$acc end serial
  if (seen /= value) then
    print *, 'expected', value, 'on the device, found', seen
    error stop
  end if
end subroutine
