! A function's result is read after its declare has copied it back.
! devices: host emu
program main
  implicit none
  integer :: a(20), got
  a = 2
  got = total(a)
  if (got /= 40) then
    print *, 'expected 40, got', got
    error stop
  end if
  print '(a)', 'PASS'
contains
  function total(a) result(s)
    integer :: a(20), s
    !$acc declare copyin(a) copyout(s)
    !$acc kernels
    s = sum(a)
    !$acc end kernels
  end function
end program
