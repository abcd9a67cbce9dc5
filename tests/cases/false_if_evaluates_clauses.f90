! A directive with a false if clause does not evaluate its variables.
! devices: host emu
program main
  implicit none
  type patch
    integer :: n
    integer, allocatable :: v(:)
  end type
  type(patch), pointer :: x
  nullify (x)
  call release(x)
  print '(a)', 'PASS'
contains
  subroutine release(x)
    type(patch), pointer :: x
    !$acc exit data delete(x%v) if(associated(x))
  end subroutine
end program
