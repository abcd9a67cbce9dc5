! Real codes list the variables of outer loops as private to an inner loop, and read them there.
program private_outer_variable
  implicit none
  integer :: i, j, k, a(2, 3, 4)
  a = 0
  !$acc kernels copy(a)
  !$acc loop independent collapse(2)
  do k = 1, 4
    do j = 1, 3
      !$acc loop independent private(i, j, k)
      do i = 1, 2
        a(i, j, k) = a(i, j, k) + i + 10*j + 100*k
      end do
    end do
  end do
  !$acc end kernels
  if (a(2, 3, 4) /= 432 .or. sum(a) /= 6516) error stop 'FAIL'
  print *, 'PASS'
end program
