! A loop bound in kernels is the device's value of a scalar that is present.
! devices: host emu
program main
  implicit none
  integer :: a(100), nsub
  a = 0
  nsub = 1
  !$acc data copy(a) copyin(nsub)
  !$acc serial present(nsub)
  nsub = 5
  !$acc end serial
  call advance(a, nsub)
  !$acc end data
  if (any(a /= 5)) then
    print *, 'expected 5, got', a(1)
    error stop
  end if
  print '(a)', 'PASS'
contains
  subroutine advance(a, nsub)
    integer :: a(100), nsub, step, i
    !$acc kernels
    do step = 1, nsub
      do i = 1, 100
        a(i) = a(i) + 1
      end do
    end do
    !$acc end kernels
  end subroutine
end program
