! An assignment between an allocatable and a pointer to it gets a temporary.
! devices: host emu
program main
  implicit none
  integer, allocatable, target :: a(:, :)
  integer, pointer :: p(:, :)
  integer :: i, j
  allocate (a(50, 20))
  a = spread([(i, i = 1, 50)], 2, 20)
  p => a
  !$acc parallel loop gang vector
  do j = 1, 20
    p(2:50, j) = a(1:49, j)
  end do
  if (any(a(50, :) /= 49)) then
    print *, 'expected 49, got', a(50, 1)
    error stop
  end if
  print '(a)', 'PASS'
end program
