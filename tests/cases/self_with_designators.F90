! The condition of a `self` clause may be an element, a component or a function's result.
! devices: emu
! flags: -DSECOND=flags(2)
#define ON_HOST acc_on_device(acc_device_host)
program main
  use openacc
  implicit none
  type settings
    logical :: flag
  end type
  type(settings) :: one, many(2)
  logical :: flags(2), on_host
  integer :: round
  character(*), parameter :: long = 'a constant that is too long for one line of the &
    &preprocessor''s output & has an ampersand; and ! more'
  do round = 1, 2
    flags = round == 1
    one%flag = flags(1)
    many = one
    !$acc serial self(SECOND) copyout(on_host)
    on_host = ON_HOST
    !$acc end serial
    if (on_host .neqv. flags(1)) error stop 'element'
    !$acc kernels copyout(on_host) if(round > 0) num_gangs(1) num_workers(1) &
    !$acc   SELF ( one % flag )
    on_host = ON_HOST
    !$acc end kernels
    if (on_host .neqv. flags(1)) error stop 'component'
    !$acc parallel num_gangs(1) self(many(round)%flag) copyout(on_host)
    on_host = ON_HOST
    !$acc end parallel
    if (on_host .neqv. flags(1)) error stop 'component of an element'
    !$acc serial self(any(flags)) copyout(on_host)
    on_host = ON_HOST
    !$acc end serial
    if (on_host .neqv. flags(1)) error stop 'function'
    !$acc update self(flags(1)) if_present
  end do
  if (len(long) /= 100 .or. index(long, '&') /= 71) error stop 'text'
  print '(a)', 'PASS'
end program
