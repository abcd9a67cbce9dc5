! As with nvfortran, ALLOCATED of a pointer says whether it is associated, and == compares logicals.
program main
  use openacc
  implicit none
  type :: fields
    real, pointer :: set(:) => null(), unset(:) => null()
    real, allocatable :: owned(:)
  end type
  type(fields) :: x
  logical :: on_host
  allocate (x%set(3), x%owned(3))
  !$acc enter data copyin(x%set, x%owned) &
  !$acc   if(allocated(x%set) .and. allocated(x%owned))
  if (.not. acc_is_present(x%set)) error stop
  !$acc serial copyout(on_host) if(allocated(x%unset))
  on_host = acc_on_device(acc_device_host)
  !$acc end serial
  if (on_host == .false.) error stop
  if (.false. .and. on_host .eq. .false. .or. (1 > 2) /= associated(x%unset)) error stop
  print *, 'PASS'
end program
