! A kernel sees what it writes under one name when it reads the same memory under another.
module storage
  implicit none
  integer, parameter :: n = 50
  type patch
    integer :: tag = 0, f(n) = 0
    integer, allocatable :: u(:)
  end type
  integer :: table(n)
  type(patch), target :: shared
contains
  subroutine expect(what, holds)
    character(*) :: what
    logical :: holds
    if (.not. holds) error stop what
  end subroutine

  subroutine bump(i)
    !$acc routine seq
    integer, value :: i
    table(i) = table(i) + i
  end subroutine

  subroutine scalars
    integer, target :: total
    integer, pointer :: p
    integer :: plain, seen(n), i
    total = 0
    p => total
    !$acc kernels
    do i = 1, n
      p = p + i
      seen(i) = total
    end do
    !$acc end kernels
    call expect('a pointer to a scalar', seen(n) == 1275 .and. total == 1275)

    p => shared%tag
    !$acc kernels
    do i = 1, n
      p = 2 * i
      seen(i) = shared%tag
    end do
    !$acc end kernels
    call expect('a pointer to a component', seen(1) == 2 .and. shared%tag == 2 * n)

    plain = 0
    associate (t => plain)
      !$acc kernels
      do i = 1, n
        t = t + 1
        seen(i) = plain
      end do
      !$acc end kernels
      call expect('an associate name that is written', seen(n) == n .and. plain == n)
      !$acc kernels
      do i = 1, n
        seen(i) = t
        plain = plain + 1
      end do
      !$acc end kernels
      call expect('an associate name that is read', seen(n) == 2 * n - 1 .and. plain == 2 * n)
      !$acc serial
      t = 7
      seen(1) = plain
      plain = 8
      seen(2) = t
      !$acc end serial
      call expect('two names of a firstprivate scalar', all(seen(:2) == [7, 8]))
      plain = 0
      !$acc parallel loop reduction(+:plain)
      do i = 1, 100 * n
        t = t + 1
      end do
      !$acc parallel reduction(+:plain)
      !$acc loop
      do i = 1, 100 * n
        t = t + 1
      end do
      !$acc end parallel
      call expect('a reduction under another name', plain == 200 * n)
    end associate

    seen = 1
    associate (first => seen(1))
      !$acc kernels
      do i = 1, n
        seen(i) = seen(i) + first
      end do
      !$acc end kernels
    end associate
    call expect('an associate name of an element', seen(n) == 3)
  end subroutine

  subroutine arrays(d, e)
    integer, target :: d(:), e(:)
    integer, allocatable :: a(:)
    integer, allocatable, target :: t(:)
    integer, pointer :: p(:)
    integer :: seen(n), i
    allocate (a(n), t(n), source=1)
    associate (w => a)
      !$acc parallel loop copy(a)
      do i = 1, n
        a(i) = 3
        w(i) = w(i) + i
        seen(i) = a(i)
      end do
      call expect('an associate name of an allocatable', seen(n) == n + 3)
      !$acc parallel loop
      do i = 1, n
        seen(i) = w(i)
        a(i) = -i
        seen(i) = seen(i) + w(i)
      end do
      call expect('an unchanged name of a changed array', all(seen == 3) .and. a(n) == -n)
    end associate

    p => t
    associate (w => p)
      !$acc parallel loop copy(p)
      do i = 1, n
        w(i) = p(i) + i
        seen(i) = p(i)
      end do
    end associate
    call expect('an associate name of a pointer', seen(n) == n + 1)
    !$acc parallel loop
    do i = 1, n
      seen(i) = t(i)
      p(i) = 0
      seen(i) = seen(i) + t(i)
    end do
    call expect('a pointer to an allocatable', seen(n) == n + 1 .and. all(t == 0))

    !$acc parallel loop
    do i = 1, n
      d(i) = 3
      e(i) = e(i) + i
      seen(i) = d(i)
    end do
    call expect('two dummy targets', seen(n) == n + 3)
  end subroutine

  subroutine components(k, l)
    integer :: k, l, seen(n), i
    type(patch) :: x(2)
    allocate (x(1)%u(n), x(2)%u(n), source=1)
    !$acc data copy(x)
    !$acc data copy(x(1)%u, x(2)%u)
    !$acc parallel loop present(x, x(k)%u)
    do i = 1, n
      x(k)%u(i) = 3
      x(l)%u(i) = x(l)%u(i) + i
      seen(i) = x(k)%u(i)
    end do
    call expect('a clause on an allocatable component', seen(n) == n + 3)
    !$acc parallel loop present(x(k)%u, x(l)%u)
    do i = 1, n
      x(k)%u(i) = 4
      x(l)%u(i) = x(l)%u(i) + i
      seen(i) = x(k)%u(i)
    end do
    call expect('two clauses on one component', seen(n) == n + 4)
    !$acc parallel loop present(x, x(k)%f)
    do i = 1, n
      x(k)%f(i) = 5
      x(l)%f(i) = x(l)%f(i) + i
      seen(i) = x(k)%f(i)
    end do
    call expect('a clause on a fixed component', seen(n) == n + 5)
    !$acc end data
    !$acc end data
  end subroutine

  subroutine routines
    integer :: seen(n), i
    associate (w => table)
      !$acc parallel loop
      do i = 1, n
        w(i) = 3
        call bump(i)
        seen(i) = w(i)
      end do
    end associate
    call expect('an array that a routine names', seen(n) == n + 3 .and. table(n) == n + 3)
  end subroutine

  subroutine overlays
    integer :: bits(n), seen(n), i
    real :: reals(n)
    equivalence (bits, reals)
    !$acc parallel loop
    do i = 1, n
      bits(i) = 1
      reals(i) = 0
      seen(i) = bits(i)
    end do
    call expect('an equivalence', all(seen == 0) .and. all(bits == 0))
  end subroutine
end module

module first_view
  integer :: left(51)
  common /block/ left
end module

subroutine common_block
  use first_view
  use storage
  implicit none
  integer :: right(51), i
  common /block/ right
  left = 1
  !$acc kernels
  do i = 1, n
    left(i + 1) = right(i) + 1
  end do
  !$acc end kernels
  call expect('two scopes of a common block', left(n + 1) == n + 1)
end subroutine

program main
  use storage
  implicit none
  integer, target :: d(n)
  call scalars
  call arrays(d, d)
  call components(2, 2)
  call routines
  call overlays
  call common_block
  print '(a)', 'PASS'
end program
