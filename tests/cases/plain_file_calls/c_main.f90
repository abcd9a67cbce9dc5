! What a file compiled without --offload-arch puts on the device is there for the kernels of others.
! devices: emu
! offload: no
program main
  use state
  implicit none
  integer :: a(50), b(50)
  allocate (field(50))
  a = 0
  !$acc enter data create(b)
  !$acc data copy(a)
  call step(a, b)
  !$acc kernels
  a = a + b
  !$acc end kernels
  call step(a, b)
  !$acc end data
  !$acc exit data copyout(b)
  !$acc update self(field, steps)
  if (any(a /= 3) .or. any(b /= 3) .or. any(field /= 6) .or. steps /= 2) error stop 'data'
  call with_declare(a)
  if (any(a /= 4)) error stop 'declare'
  print '(a)', 'PASS'
contains
  subroutine with_declare(a)
    integer :: a(50), scratch(50)
    !$acc declare copy(a) create(scratch)
    call step(a, scratch)
  end subroutine
end program
