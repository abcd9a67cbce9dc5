! Statements between the loops of a `collapse` without `force:` run once for each outer iteration.
program main
  implicit none
  integer, parameter :: both = 2
  integer :: a(5, 4), b(4), c(3, 5, 4), i, j, k
  a = 0; b = 0
  !$acc parallel loop collapse(2)
  outer: do i = 1, 4
    do j = 1, 5; a(j, i) = i * j; end do; b(i) = 2 * i
  end do outer
  call check('after')
  !$acc kernels
  !$acc loop independent collapse(both)
  do i = 1, 4
    b(i) = 2 * i
    do j = 1, 5
      a(j, i) = i * j
    end do
  end do
  !$acc end kernels
  call check('before')
  !$acc parallel loop collapse(3)
  do i = 1, 4
    do j = 1, 5
      do k = 1, 3
        c(k, j, i) = 2 * i
      end do
      a(j, i) = i * j
    end do
  end do
  b = c(3, 5, :)
  call check('middle')
  call labelled(a, b)
  call check('labels')
  print '(a)', 'PASS'
contains
  subroutine check(what)
    character(*) :: what
    if (any(a /= reshape([((k * j, k = 1, 5), j = 1, 4)], [5, 4])) .or. any(b /= [2, 4, 6, 8])) error stop what
    a = 0
    b = 0
  end subroutine
end program
