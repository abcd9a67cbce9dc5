! Each iteration runs once, however the gangs' blocks fall in a nest, and loops with the same
! `static` size give an iteration to the same gang.
program blocks_of_iterations
  implicit none
  integer :: hits(-3:9, 5, 0:6), wanted(-3:9, 5, 0:6), small(3, 40), line(100), owned(100)
  integer :: i, j, k, ni, nj, total

  do ni = -4, 9, 4
    do nj = 0, 5
      hits = 0
      wanted = 0
      wanted(-3:ni:2, :nj, 6:1:-1) = 1
      !$acc parallel loop collapse(3)
      do k = 6, 1, -1
        do j = 1, nj
          do i = -3, ni, 2
            hits(i, j, k) = hits(i, j, k) + 1
          end do
        end do
      end do
      if (any(hits /= wanted)) error stop 'collapse'
    end do
  end do

  small = 0
  !$acc parallel loop collapse(2)
  do j = 1, 40
    do i = 1, 3
      small(i, j) = small(i, j) + i*j
    end do
  end do
  if (sum(small) /= 6*820) error stop 'short rows'

  owned = 0
  !$acc parallel num_gangs(5) create(line)
  !$acc loop gang(static:3)
  do i = 1, 100
    line(i) = i
  end do
  !$acc loop gang(static:3)
  do i = 1, 61
    owned(i) = owned(i) + line(i)
  end do
  !$acc end parallel
  if (sum(owned) /= 61*31) error stop 'static'

  total = 0
  !$acc parallel num_gangs(3, 4) reduction(+:total)
  !$acc loop gang(dim:2) reduction(+:total)
  do j = 1, 9
    !$acc loop gang(dim:1) reduction(+:total)
    do i = 1, 10
      total = total + i*j
    end do
  end do
  !$acc end parallel
  if (total /= 55*45) error stop 'dimensions'
  print '(a)', 'PASS'
end program
