! A scalar that only an internal procedure reads goes to an async kernel by value.
module m
  implicit none
contains
  subroutine run(a)
    integer :: a(1000), c, i
    !$acc data copy(a)
    do c = 1, 10
      !$acc parallel loop async(1)
      do i = 1, 1000
        a(i) = a(i) + step()
      end do
    end do
    !$acc wait
    !$acc end data
  contains
    integer function step()
      !$acc routine seq
      step = c
    end function
  end subroutine
end module
program main
  use m
  integer :: a(1000)
  a = 0
  call run(a)
  if (any(a /= 55)) then
    print *, 'expected 55, got', a(1)
    error stop
  end if
  print '(a)', 'PASS'
end program
