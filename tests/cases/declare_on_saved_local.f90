! A saved array with declare create keeps its values on the device between calls.
! devices: host emu
program main
  implicit none
  integer :: a(50), i
  a = [(i, i = 1, 50)]
  call remember(a, .true.)
  a = 0
  call remember(a, .false.)
  if (a(50) /= 50) then
    print *, 'expected 50, got', a(50)
    error stop
  end if
  print '(a)', 'PASS'
contains
  subroutine remember(a, first)
    integer :: a(50)
    logical :: first
    integer, save :: table(50)
    !$acc declare create(table)
    if (first) then
      !$acc kernels
      table = a
      !$acc end kernels
    else
      !$acc kernels
      a = table
      !$acc end kernels
    end if
  end subroutine
end program
