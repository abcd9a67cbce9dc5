! The private copy of a target may overlap a pointer.
! devices: host emu
program main
  implicit none
  integer, target :: t(4)
  integer, pointer :: q(:)
  integer :: last(50), i
  nullify (q)
  !$acc parallel loop private(t, q)
  do i = 1, 50
    q => t
    t = [1, 2, 3, 4]
    q(2:4) = t(1:3)
    last(i) = t(4)
  end do
  if (any(last /= 3)) then
    print *, 'expected 3, got', last(1)
    error stop
  end if
  print '(a)', 'PASS'
end program
