! Allocating a declared allocatable sets its dynamic count to one.
! devices: emu
module declared
  integer, allocatable :: a(:)
  !$acc declare create(a)
end module

program declared_allocatable_counts
  use declared
  use openacc
  implicit none
  integer, allocatable :: other(:)
  integer :: round
  do round = 1, 2
    allocate(a(10), source=0)
    !$acc kernels present(a)
    a(:) = round
    !$acc end kernels
    !$acc enter data create(a)
    !$acc exit data copyout(a)
    if (any(a /= 0) .or. .not. acc_is_present(a)) error stop 'a second reference'
    !$acc exit data copyout(a)
    if (any(a /= round) .or. acc_is_present(a)) error stop 'the last reference'
    deallocate(a)
  end do

  allocate(a(10), source=3)
  !$acc update device(a)
  call move_alloc(a, other)
  other = 0
  if (acc_is_present(round)) error stop 'a variable that nothing has mapped'
  !$acc exit data copyout(other)
  if (any(other /= 3)) error stop 'the copy goes with move_alloc'

  call local()
  print *, 'PASS'
contains
  subroutine local()
    integer, allocatable :: work(:)
    !$acc declare create(work)
    allocate(work(4))
    if (.not. acc_is_present(work)) error stop 'a local'
    !$acc exit data delete(work)
    if (acc_is_present(work)) error stop 'a local that is deleted'
  end subroutine
end program
