! Derived types: default values, assignment, allocatable components, and procedures as arguments.
! RUN: compare-device %s
module cases
  implicit none
  type :: point
    real(8) :: place(2) = [1, 2]
    integer :: tag = 7
    character(3) :: name = 'abc'
  end type
  type, extends(point) :: body
    real :: mass = 0.5
    real(8), pointer :: link => null()
  end type
  type :: list
    integer :: count = 3
    real(8), allocatable :: items(:)
  end type
  type :: table
    type(list) :: head
    type(list), allocatable :: rows(:)
    type(point) :: corners(2)
  end type
  interface assignment(=)
    module procedure from_real
  end interface
contains
  subroutine compute(x, n, r)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    type(point) :: points(n), fixed(3)
    type(body), allocatable :: bodies(:)
    type(point), pointer :: single
    type(list) :: one, lists(2)
    type(table) :: original, copy
    type(list), allocatable :: more(:)
    integer :: i

    points(2) = point([x, -x], n)
    fixed = points(3:1:-1)
    fixed = cshift(fixed, 1)
    points(:2) = [fixed(1), moved(fixed(2), x)]
    r(:n + 3, 1) = [points%tag + points%place(1), fixed%place(2)]
    points = merge(points, moved(points, x), points%tag == 7)
    where (fixed%tag == 7) fixed = points(:3)
    fixed(3) = 2*x
    r(:n + 4, 2) = [points%place(1), fixed%place(1), dble(index(points(n)%name, 'c'))]
    forall (i=1:n) points(i) = points(n + 1 - i)
    r(:n, 9) = spoiled(cshift(points, 1))
    r(:n, 10) = points%tag
    allocate (bodies(n), single)
    bodies(2)%point = points(1)
    r(:n + 2, 3) = [bodies%tag + bodies%mass + 0d0, single%place(2), merge(1d0, 0d0, associated(bodies(n)%link))]
    deallocate (single)

    one = list(n, [x, 2*x])
    lists = one
    lists(2)%items = [lists(2)%items, 3*x]
    one%items = 0
    lists = lists(2:1:-1)
    r(:5, 4) = [lists(1)%items, lists(2)%items]
    original%head = filled(x, n)
    original%rows = lists
    copy = original
    original%rows(1)%items = -1
    r(:n + 4, 5) = [copy%head%items, copy%rows(1)%items, copy%corners(2)%place(2)]
    deallocate (original%rows)
    copy = original
    allocate (more, source=lists)
    lists(1)%items = 0
    call reset(lists(2))
    r(:4, 6) = [more(1)%items, dble(lists(2)%count)]
    r(:2, 7) = merge(1, 0, [allocated(copy%rows), allocated(lists(2)%items)])
    r(:2, 8) = [total(filled(x, n)), applied(halved, x)]
  end subroutine

  elemental type(point) function moved(p, distance)
    !$acc routine seq
    type(point), intent(in) :: p
    real(8), intent(in) :: distance
    moved = point(p%place + distance, p%tag + 1)
  end function

  elemental integer function spoiled(p)
    !$acc routine seq
    type(point), value :: p
    p%tag = p%tag + 100
    spoiled = p%tag
  end function

  subroutine from_real(p, x)
    !$acc routine seq
    type(point), intent(out) :: p
    real(8), intent(in) :: x
    p%place(1) = x + p%tag
  end subroutine

  type(list) function filled(x, n)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    allocate (filled%items(n))
    filled%items = x
  end function

  real(8) function total(values)
    !$acc routine seq
    class(list), intent(in) :: values
    total = sum(values%items) + values%count
  end function

  subroutine reset(values)
    !$acc routine seq
    type(list), intent(out) :: values
    values%count = values%count + 1
  end subroutine

  real(8) function halved(x)
    !$acc routine seq
    real(8), intent(in) :: x
    halved = x/2
  end function

  real(8) function applied(f, x)
    !$acc routine seq
    procedure(halved) :: f
    real(8), intent(in) :: x
    applied = f(x)
  end function
end module

include 'compare.inc'
