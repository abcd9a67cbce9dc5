! A kernel finds the fixed-size components that a data construct around it names.
! devices: host emu
program main
  implicit none
  type fields
    integer :: a(50), b(50)
  end type
  type(fields) :: x
  integer :: i
  x%a = 0
  x%b = 3
  !$acc data copy(x%a) copyin(x%b)
  !$acc parallel loop
  do i = 1, 50
    x%a(i) = x%b(i) + i
  end do
  !$acc end data
  if (x%a(50) /= 53) error stop
  print '(a)', 'PASS'
end program
