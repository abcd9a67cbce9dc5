! A `declare` in a procedure brings a result back before it is returned, keeps what is saved,
! takes a component, and holds whichever ENTRY is called.
program declare_in_procedures
  implicit none
  type pair
    integer :: low, high
  end type
  integer :: a(20), i
  type(pair) :: ends
  a = [(i, i = 1, 20)]
  if (total(a) /= 210 .or. total(0 * a) /= 0) error stop 'a scalar result'
  if (mean(a) /= (10.5, 0)) error stop 'a complex result'
  ends = limits(a)
  if (ends%low /= 1 .or. ends%high /= 20) error stop 'a record'
  if (any(doubled(a) /= 2 * a)) error stop 'an array'
  if (any(counted(4) /= [1, 2, 3, 4])) error stop 'an allocatable'

  if (with_block(a) /= 630) error stop 'a block with a declare of its own'

  call remember(a, .true.)
  a = 0
  call remember(a, .false.)
  if (a(20) /= 20 + 20 + 7) error stop 'saved variables'

  a = 1
  call add_and_double(a, [3])
  call double(a)
  call fill_high(ends)
  if (any(a /= 16) .or. ends%high /= 9) error stop 'entries'
  print '(a)', 'PASS'
contains
  function total(a) result(s)
    integer :: a(20), s
    !$acc declare copyin(a) copyout(s)
    !$acc kernels
    s = sum(a)
    !$acc end kernels
    if (a(1) == 0) return
    !$acc serial
    s = s * a(1)
    !$acc end serial
  end function

  complex function mean(a)
    integer :: a(20)
    !$acc declare copyout(mean)
    !$acc serial
    mean = sum(a) / 20.0
    !$acc end serial
  end function

  function limits(a) result(r)
    integer :: a(20)
    type(pair) :: r
    !$acc declare copyout(r)
    !$acc serial
    r = pair(minval(a), maxval(a))
    !$acc end serial
  end function

  function doubled(a) result(r)
    integer :: a(:), r(size(a))
    !$acc declare copyout(r)
    !$acc kernels
    r = 2 * a
    !$acc end kernels
  end function

  function counted(n) result(r)
    integer :: n, j
    integer, allocatable :: r(:)
    !$acc declare copyout(r)
    allocate(r(n))
    !$acc parallel loop
    do j = 1, n
      r(j) = j
    end do
  end function

  function with_block(a) result(s)
    integer :: a(20), s
    !$acc declare copyin(a) copyout(s)
    !$acc serial present(a)
    s = sum(a)
    !$acc end serial
    block
      integer :: twice(20)
      !$acc declare create(twice)
      !$acc serial present(twice)
      twice = 2 * a
      s = s + sum(twice)
      !$acc end serial
    end block
  end function

  subroutine fill_high(p)
    type(pair) :: p
    !$acc declare copyout(p%high)
    !$acc serial present(p%high)
    p%high = 9
    !$acc end serial
  end subroutine

  subroutine remember(a, first)
    integer :: a(20)
    logical :: first
    integer, save :: table(20)
    integer, allocatable, save :: more(:)
    integer :: calls = 5
    !$acc declare create(table, more) device_resident(calls)
    if (first) allocate(more(20))
    !$acc serial
    calls = calls + 1
    if (first) then
      table = a
      more(:) = a
    else
      a = table + more + calls
    end if
    !$acc end serial
  end subroutine
end program

subroutine add_and_double(a, term)
  integer :: a(20), term(1), work(20)
  !$acc declare copy(a) copyin(term) create(work)
  !$acc kernels present(a, term)
  a = a + term(1)
  !$acc end kernels
  entry double(a)
  !$acc kernels present(a, work)
  work = a
  a = a + work
  !$acc end kernels
end subroutine
