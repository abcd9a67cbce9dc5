! The names of a BLOCK, ASSOCIATE, SELECT TYPE or SELECT RANK in a construct hide the outer ones.
module hidden
  implicit none
  integer :: depth = 40, width = 50
  type :: base
    integer :: n = 2
  end type
  type, extends(base) :: boxed
    integer :: side = 3
  end type
contains
  integer function twice(n)
    integer, intent(in) :: n
    !$acc routine seq
    twice = 2 * n
  end function

  subroutine narrowed(s, r, a)
    class(base), intent(inout) :: s
    integer, intent(in) :: r(..)
    integer, intent(out) :: a(8)
    integer :: i, t
    t = -1
    !$acc data copyout(a)
    select type (s)
    type is (boxed)
      !$acc parallel loop copyin(s)
      do i = 1, 8
        a(i) = s%side
      end do
    class default
      error stop 'the guard'
    end select
    named: select type (t => s)
    class is (boxed) named
      t%side = 4
    end select named
    select rank (r)
    rank (1)
      if (r(2) /= 6) error stop 'select rank'
    rank default
      error stop 'the rank'
    end select
    !$acc end data
    if (t /= -1) error stop 'select type wrote the outer variable'
  end subroutine
end module

program hiding_names
  use hidden, only: base, boxed, narrowed, twice
  implicit none
  integer :: a(8), i, n, kind, value, width, k
  type(base) :: b
  type(boxed) :: c
  n = 1; kind = 2; value = 3; width = 4; k = 5; a = 0

  !$acc data copy(a)
  block
    use hidden, only: width, k => depth
    integer, parameter :: kind = 8
    integer(kind=kind) :: value(2); integer :: N
    type pair
      integer(kind) :: n, value
    end type
    type(pair) :: p
    type base
      real :: n
    end type base
    type(base) :: own
    integer, external :: outside
    interface
      integer function inside(n)
        integer :: n
      end function
    end interface
    own = base(inside(n=1))
    if (own%n /= 2) error stop 'the type of the block'
    n = 99
    value = [1_kind, int(N, kind=kind)]
    p = pair(n=n, value=value(2))
    b%n = twice(n=n) + outside()
    if (width + k + p%n + p%value /= 288) error stop 'the names of the block'
    block
      real n
      dimension n(2)
      n = 0.5
    end block
    if (n /= 99) error stop 'the inner block wrote the outer one'
    !$acc parallel loop firstprivate(n)
    do i = 1, 8
      a(i) = n
    end do
  end block
  block
    use hidden
    width = width + depth
    if (width /= 90) error stop 'a whole module'
  end block
  associate (n => n + 10, k => b%n)
    associate (n => n * 2)
      k = k + n
    end associate
  end associate
  do concurrent (integer(8) :: value = 2_8**40:2_8**40)
    c%n = int(value / 2_8**38)
  end do
  !$acc end data
  if (any([n, kind, value, width, k] /= [1, 2, 3, 4, 5])) error stop 'data wrote an outer variable'
  if (any(a /= 99) .or. b%n /= 227 .or. c%n /= 4) error stop 'data'

  !$acc kernels
  do i = 1, 8
    block
      integer :: n
      n = i * i
      associate (k => a(i))
        k = n
      end associate
    end block
  end do
  !$acc end kernels
  if (n /= 1 .or. k /= 5 .or. sum(a) /= 204) error stop 'kernels'

  !$acc parallel loop copy(n)
  do i = 1, 8
    block
      integer :: n(3)
      n = [(i + k, k = 1, 3)]
      a(i) = sum(n)
    end block
  end do
  if (n /= 1 .or. sum(a) /= 156) error stop 'parallel loop'

  call narrowed(c, [5, 6], a)
  if (any(a /= 3) .or. c%side /= 4) error stop 'select type'
  print '(a)', 'PASS'
end program

integer function outside()
  outside = 7
end function

integer function inside(n)
  inside = n + 1
end function
