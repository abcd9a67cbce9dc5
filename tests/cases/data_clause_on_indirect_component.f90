! A kernel finds an element's allocatable component that a data construct around it names.
! devices: host emu
program main
  implicit none
  type patch
    integer, allocatable :: v(:)
  end type
  type(patch) :: b(3)
  integer :: i, k
  do k = 1, 3
    allocate (b(k)%v(30), source=k)
    !$acc data copy(b(k)%v)
    !$acc parallel loop
    do i = 1, 30
      b(k)%v(i) = b(k)%v(i) + i
    end do
    !$acc end data
  end do
  if (b(3)%v(30) /= 33) error stop
  print '(a)', 'PASS'
end program
