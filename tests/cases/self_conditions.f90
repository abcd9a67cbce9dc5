! A construct runs on the host just when the condition of its `self` clause is true, whatever kind of
! variable that is. There it first waits for the queues that its wait and async clauses name.
! devices: emu
program main
  use openacc
  implicit none
  logical, parameter :: always = .true., never = .false.
  logical, target :: flag
  logical(1) :: small
  logical, pointer :: pointed
  logical, allocatable :: held
  logical :: on_host
  integer :: round
  pointed => flag
  do round = 1, 2
    flag = round == 1
    small = flag
    held = flag
    !$acc serial self(flag) copyout(on_host)
    on_host = acc_on_device(acc_device_host)
    !$acc end serial
    if (on_host .neqv. flag) error stop 'variable'
    !$acc parallel self(small) if(.true.) num_gangs(1) copyout(on_host)
    on_host = acc_on_device(acc_device_host)
    !$acc end parallel
    if (on_host .neqv. flag) error stop 'kind 1'
    !$acc kernels self(pointed) copyout(on_host)
    on_host = acc_on_device(acc_device_host)
    !$acc end kernels
    if (on_host .neqv. flag) error stop 'pointer'
    !$acc serial self(held) copyout(on_host)
    on_host = acc_on_device(acc_device_host)
    !$acc end serial
    if (on_host .neqv. flag) error stop 'allocatable'
    call by_argument(flag)
  end do
  call waits
  print '(a)', 'PASS'
contains
  subroutine by_argument(given)
    logical, value :: given
    integer :: a(2), b(2), i
    a = 0
    b = 0
    !$acc data copyin(a, b)
    !$acc parallel loop self(given)
    do i = 1, 2
      a(i) = 1
    end do
    !$acc parallel loop self(never)
    do i = 1, 2
      b(i) = 1
    end do
    !$acc kernels self(always)
    b = b + 2
    !$acc end kernels
    !$acc end data
    if (any(a /= merge(1, 0, given)) .or. any(b /= 2)) error stop 'argument or constant'
  end subroutine

  subroutine waits
    integer :: a(1000), seen, way, i
    a = 0
    !$acc data copyin(a)
    do way = 1, 5
      !$acc set default_async(3)
      !$acc parallel loop async(3)
      do i = 1, 1000
        a(i) = way
      end do
      !$acc update self(a) async(3)
      select case (way)
      case (1)
        !$acc serial wait(2, 3) self(way > 0) copyout(seen)
        seen = a(1000)
        !$acc end serial
      case (2)
        !$acc kernels wait if(way < 0) copyout(seen)
        seen = a(1000)
        !$acc end kernels
      case (3)
        !$acc serial async(3) self copyout(seen)
        seen = a(1000)
        !$acc end serial
      case (4)
        !$acc serial async if(.false.) copyout(seen)
        seen = a(1000)
        !$acc end serial
      case (5)
        !$acc serial wait(devnum: 0: 3) async(1) self copyout(seen)
        seen = a(1000)
        !$acc end serial
      end select
      !$acc wait
      if (seen /= way) error stop 'wait'
    end do
    !$acc end data
  end subroutine
end program
