! An internal procedure reads the loop's copy of a saved DO variable.
program main
  implicit none
  integer :: a(50)
  integer :: i = 0
  !$acc parallel loop
  do i = 1, 50
    a(i) = twice()
  end do
  if (a(50) /= 100) then
    print *, 'expected 100, got', a(50)
    error stop
  end if
  print '(a)', 'PASS'
contains
  integer function twice()
    !$acc routine seq
    twice = 2 * i
  end function
end program
