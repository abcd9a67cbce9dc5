! Device code calls the procedure that an object's own type binds, whichever file has that type.
module shapes
  implicit none
  type, abstract :: shape
    integer :: size = 2
  contains
    procedure(measure), deferred :: area
    procedure :: twice, corners, grow, label, cells
    procedure, nopass :: family
  end type
  abstract interface
    pure integer function measure(me, scale)
      import
      class(shape), intent(in) :: me
      integer, intent(in) :: scale
    end function
  end interface
  type, extends(shape) :: square
  contains
    procedure :: area => square_area
  end type
  type :: slot
    class(shape), pointer :: item => null()
  end type
contains
  pure integer function square_area(me, scale)
    class(square), intent(in) :: me
    integer, intent(in) :: scale
    !$acc routine seq
    square_area = scale*me%size**2
  end function

  integer function twice(me, scale)
    class(shape), intent(in) :: me
    integer, value :: scale
    twice = 2*me%area(scale)
  end function

  function corners(me)
    class(shape), intent(in) :: me
    integer :: corners(2)
    corners = [0, me%size]
  end function

  character(3) function label(me)
    class(shape), intent(in) :: me
    label = 'any'
  end function

  subroutine grow(me)
    class(shape), intent(inout) :: me
    me%size = me%size + 1
  end subroutine

  integer function family()
    family = 1
  end function

  ! The host alone can run this.
  integer function cells(me, more)
    class(shape), intent(in) :: me
    integer, intent(in) :: more
    character(8) :: text
    write (text, *) me%size + more
    read (text, *) cells
  end function

  subroutine classify(slots, kinds)
    type(slot), intent(in) :: slots(3)
    integer, intent(out) :: kinds(3)
    integer :: i
    !$acc parallel loop present(slots)
    do i = 1, 3
      select type (item => slots(i)%item)
      class default
        kinds(i) = 0
      class is (shape)
        kinds(i) = 1
      class is (square)
        kinds(i) = 10*item%size
      type is (square)
        kinds(i) = item%size
      end select
    end do
  end subroutine

  subroutine tabulate(me, table)
    class(shape), intent(inout) :: me
    integer, intent(out) :: table(:)
    integer :: i
    table = 0
    !$acc parallel loop copyin(me)
    do i = 1, me%cells(3) - 1
      table(i) = me%twice(i) + sum(me%corners()) + 1000*me%family()
      if (me%label() == 'big') table(i) = -table(i)
    end do
    !$acc serial
    call me%grow()
    !$acc end serial
  end subroutine
end module
