! Sections with gaps: only their own elements move, and several may lie within one another's spans.
program sections
  use openacc
  implicit none
  integer :: grid(6, 5, 4), wanted(6, 5, 4), matrix(4, 8), i, j, k
  integer, allocatable :: shifted(:, :)

  grid = 1
  !$acc data copy(grid(2:5, 2:4, 2:3))
  grid = 2
  !$acc parallel loop collapse(3)
  do k = 2, 3
    do j = 2, 4
      do i = 2, 5
        grid(i, j, k) = grid(i, j, k) + 10
      end do
    end do
  end do
  call check(acc_is_present(grid(3:4, 3, 2)) .and. .not. acc_is_present(grid(:, 3, 2)), 'gaps')
  !$acc end data
  wanted = 2
  wanted(2:5, 2:4, 2:3) = 11
  call check(all(grid == wanted), 'an interior')

  !$acc enter data copyin(grid)
  grid = 0
  !$acc update self(grid(2, :, :))
  call check(all(grid(2, :, :) == wanted(2, :, :)) .and. sum(grid) == sum(wanted(2, :, :)), 'a face')
  !$acc exit data delete(grid)

  matrix = reshape([(i, i = 1, 32)], [4, 8])
  call combine(matrix(1, :), matrix(3, 8:1:-1))
  call check(all(matrix(1, :) == 32) .and. all(matrix(2, :) == [(i, i = 2, 32, 4)]), 'two rows')
  !$acc data copy(matrix)
  call combine(matrix(2, :), matrix(1, :))
  call check(matrix(2, 1) == 2, 'rows of a present array')
  !$acc end data
  call check(matrix(2, 1) == 34, 'are worked on in place')

  allocate(shifted(-2:2, 0:3), source=1)
  !$acc parallel loop copy(shifted(:, 1:2))
  do j = 1, 2
    shifted(-2, j) = 5
  end do
  call check(all(shifted(-2, :) == [1, 5, 5, 1]), 'lower bounds')

  call tail(matrix, 4)
  call check(all(matrix(:, 3) == 0) .and. matrix(1, 4) == 32, 'an assumed size')
  print *, 'PASS'
contains
  subroutine combine(x, y)
    integer :: x(:), y(:)
    !$acc parallel loop copy(x) copyin(y)
    do i = 1, size(x)
      x(i) = x(i) + y(i)
    end do
  end subroutine

  subroutine tail(x, rows)
    integer :: rows, x(rows, *)
    !$acc parallel loop copyout(x(:, 3:3))
    do i = 1, rows
      x(i, 3) = 0
    end do
  end subroutine

  include 'check.inc'
end program
