! collapse(force:) three deep, and in an orphan loop.
program collapse_force_shapes
  implicit none
  integer :: a, b, c, outer, inner, m(2, 3)
  outer = 0; inner = 0; m = 0
  !$acc parallel loop collapse(force:3) reduction(+:inner)
  do a = 1, 2
    do b = 1, 3
      outer = a*b
      do c = 1, 4
        inner = inner + outer
      end do
    end do
  end do
  if (inner /= 72) error stop 'FAIL deep'
  !$acc parallel copy(m)
  call fill(m)
  !$acc end parallel
  if (any(m /= 1)) error stop 'FAIL orphan'
  print *, 'PASS'
contains
  subroutine fill(m)
    !$acc routine gang
    integer :: m(2, 3), i, j
    !$acc loop gang collapse(force:2)
    do j = 1, 3
      do i = 1, 2
        m(i, j) = m(i, j) + 1
      end do
    end do
  end subroutine
end program
