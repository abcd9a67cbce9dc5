! A region compiled without --offload-arch works on the device's copy of present data.
! offload: no
subroutine double(a, n)
  implicit none
  integer :: n, a(n), i
  !$acc parallel loop present(a)
  do i = 1, n
    a(i) = 2 * a(i)
  end do
end subroutine
