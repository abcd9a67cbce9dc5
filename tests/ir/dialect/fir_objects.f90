! What flang prints for derived types, polymorphism, pointers and storage association.
! RUN: flang-22 -fc1 -emit-hlfir -module-dir $(dirname %t) %s -o %t.hlfir && same-as-oracle %t.hlfir
! RUN: flang-22 -fc1 -emit-fir -module-dir $(dirname %t) -mmlir --mlir-print-op-generic -mmlir --mlir-print-debuginfo %s -o %t.fir && same-as-oracle %t.fir
module shapes
  use iso_c_binding
  implicit none
  type, abstract :: shape
    integer :: id = 7
    class(shape), pointer :: next => null()
  contains
    procedure(measure), deferred :: area
  end type
  type, extends(shape) :: disc
    real :: radius(-1:2) = 1.0
    character(:), allocatable :: label
    procedure(measure), pointer, nopass :: hook => null()
  contains
    procedure :: area => disc_area
    procedure :: disc_assign
    generic :: assignment(=) => disc_assign
    final :: disc_final
  end type
  type, bind(c) :: pair
    integer(c_int) :: key
    type(c_ptr) :: item
  end type
  type :: sized(k)
    integer, kind :: k
    real(k) :: x
  end type
  abstract interface
    pure real function measure(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
  type(pair) :: pairs(50) = pair(3, c_null_ptr)
  type(sized(8)), target :: one = sized(8)(1d0)
contains
  pure real function disc_area(self)
    class(disc), intent(in) :: self
    disc_area = sum(self%radius**2)
  end function

  elemental subroutine disc_assign(to, from)
    class(disc), intent(inout) :: to
    integer, intent(in) :: from
    to%id = from
  end subroutine

  elemental subroutine disc_final(self)
    type(disc), intent(inout) :: self
    self%id = 0
  end subroutine

  function spawned()
    class(disc), pointer :: spawned(:)
    spawned => null()
  end function

  subroutine inspect(item, anything, ranked, discs, picks, maybe)
    class(shape), target :: item
    class(*), allocatable :: anything(:)
    real :: ranked(..)
    type(disc) :: discs(:)
    integer :: picks(:)
    real, optional, contiguous :: maybe(:)
    class(disc), allocatable :: copies(:)
    procedure(measure), pointer :: chosen
    select type (item)
    type is (disc)
      chosen => item%hook
      print *, chosen(item), item%radius(0:1)
    class default
      print *, item%area(), same_type_as(item, item%next)
    end select
    select rank (ranked)
    rank (0)
      ranked = 0
    rank (*)
      ranked(1) = 1
    rank default
      print *, rank(ranked), size(ranked), lbound(ranked), is_contiguous(ranked)
    end select
    allocate (anything, source=discs%id)
    allocate (copies(3))
    anything = spawned()
    discs(picks) = picks
    anything = merge(copies, copies, picks > 0)
    if (present(maybe)) call legacy(maybe, discs(1)%radius(::2), inner)
  contains
    subroutine inner()
      item%id = size(picks)
    end subroutine
  end subroutine
end module

subroutine storage(n, *)
  use shapes, only: renamed => pairs, one
  integer, volatile :: n
  real :: a(4), b(2), pointee(*)
  real, pointer, volatile :: watched(:)
  character(len=5, kind=4) :: wide
  common /shared/ a, wide
  equivalence (a(3), b)
  pointer (address, pointee)
  namelist /group/ a, n
  read (*, nml=group, err=10, end=20)
  address = loc(b)
  go to (10, 20), n
10 pointee(1) = one%x + renamed(n)%key
  entry other(n, *)
  if (n) 10, 20, 30
20 return 1
30 wide = 4_"wide"
end subroutine
