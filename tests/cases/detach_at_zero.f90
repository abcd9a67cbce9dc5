! exit data must leave a component attached when its dynamic reference count is zero (OpenACC 3.3, 2.7.11).
! devices: host emu
program detach_at_zero
  type box
    real, allocatable :: a(:)
  end type
  type(box) :: f
  integer :: i
  allocate (f%a(10), source=1.0)
  !$acc data copyin(f) copy(f%a)
  !$acc exit data delete(f%a)
  call bump(f)
  !$acc end data
  if (any(f%a /= 2)) error stop
  print *, 'PASS'
contains
  subroutine bump(g)
    type(box) :: g
    !$acc parallel loop present(g)
    do i = 1, 10
      g%a(i) = g%a(i) + 1
    end do
  end subroutine
end program
