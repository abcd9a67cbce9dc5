! A region compiled without --offload-arch does not lose its work to a device's copy.
! offload: no
subroutine double(a, n)
  implicit none
  integer :: n, a(n), i
  !$acc parallel loop present(a)
  do i = 1, n
    a(i) = 2 * a(i)
  end do
end subroutine
