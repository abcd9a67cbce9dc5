! See c_main.f90.
! offload: no
! library: yes
module state
  implicit none
  integer :: steps = 0
  integer, allocatable :: field(:)
  !$acc declare copyin(steps) create(field)
end module
