module library
  integer :: factor = 1, calls = 0
  integer, allocatable :: table(:)
contains
  integer function scaled(x)
    !$acc routine seq
    integer, value :: x
    scaled = x*factor + table(2)
  end function
  subroutine count_call()
    !$acc routine seq
    !$acc atomic
    calls = calls + 1
  end subroutine
end module
