! See c_main.f90.
module state
  implicit none
  type grid
    integer, allocatable :: cells(:)
  end type
  integer :: table(4)
  !$acc declare create(table)
contains
  integer function looked_up(k)
    !$acc routine seq
    integer, value :: k
    looked_up = table(k)
  end function
end module
