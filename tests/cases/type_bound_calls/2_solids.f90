! library: yes
module solids
  use shapes
  implicit none
  type, extends(square) :: cube
    integer :: faces = 6
  contains
    procedure :: area => cube_area, corners => cube_corners, label => cube_label
    procedure, nopass :: family => cube_family
  end type
contains
  pure integer function cube_area(me, scale)
    class(cube), intent(in) :: me
    integer, intent(in) :: scale
    !$acc routine seq
    cube_area = me%faces*me%square%area(scale)
  end function

  function cube_corners(me)
    class(cube), intent(in) :: me
    integer :: cube_corners(2)
    !$acc routine seq
    cube_corners = me%faces
  end function

  character(3) function cube_label(me)
    class(cube), intent(in) :: me
    !$acc routine seq
    cube_label = 'big'
  end function

  integer function cube_family()
    !$acc routine seq
    cube_family = 2
  end function
end module
