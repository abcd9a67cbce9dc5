! In a kernels construct the compiler decides which loops
! run in parallel, and a remark at each says why.
subroutine smooth(n, a, b, total)
  integer, intent(in) :: n
  real, intent(inout) :: a(n, n), b(n, n), total
  integer :: i, j

  !$acc kernels
  do j = 2, n - 1
    do i = 1, n
      b(i, j) = (a(i, j - 1) + a(i, j + 1))/2
    end do
  end do
  do i = 2, n
    a(i, 1) = a(i - 1, 1) + b(i, 2)
  end do
  do i = 1, n
    total = total + a(i, 1)
  end do
  !$acc end kernels
end subroutine
