! A kernel and the routines of several files, each with much that threads share, fit a gang's 48 KiB.
program main
  use part1, only: flip1 => flip, row1 => flip_row
  use part2, only: flip2 => flip, row2 => flip_row
  real(8) :: x(1800, 3), w(3000)
  integer :: i, j, k
  x = spread([(k, k = 1, 1800)], 2, 3)
  !$acc parallel loop gang private(w) num_workers(4) vector_length(8)
  do i = 1, 3
    !$acc loop vector
    do k = 1, 3000
      w(k) = k
    end do
    call flip1(x(:, i))
    call flip2(x(:, i))
    !$acc loop worker
    do j = 1, 1800, 40
      call row1(x(j, i))
      call row2(x(j, i))
    end do
    !$acc loop vector
    do k = 1, 1800
      x(k, i) = x(k, i) + w(3001 - k)
    end do
  end do
  if (all(x == 3101)) print *, 'PASS'
end program
