! `exit data` leaves a component attached for as long as a region holds it.
program detach_by_counts
  use openacc
  implicit none
  type box
    real, allocatable :: a(:)
    real, pointer :: p(:)
  end type
  type(box) :: f
  integer :: i
  allocate(f%a(10), f%p(10), source=1.0)
  !$acc data copyin(f) copy(f%a, f%p)
  !$acc exit data delete(f%a)
  call bump(f)
  !$acc exit data copyout(f%a, f%p) finalize
  call bump(f)
  !$acc enter data copyin(f%p, f%a(2:3))
  !$acc exit data delete(f%p, f%a(2:3)) finalize
  call bump(f)
  call acc_delete(f%a)
  call bump(f)
  !$acc end data
  if (any(f%a /= 5) .or. any(f%p /= 5)) error stop
  print *, 'PASS'
contains
  subroutine bump(g)
    type(box) :: g
    !$acc parallel loop present(g)
    do i = 1, 10
      g%a(i) = g%a(i) + 1
      g%p(i) = g%p(i) + 1
    end do
  end subroutine
end program
