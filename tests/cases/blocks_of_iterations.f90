! Each iteration runs once, however the gangs' blocks fall in a nest, and loops with the same
! `static` size give an iteration to the same gang. What a gang leaves behind does not reach the others.
program blocks_of_iterations
  implicit none
  integer :: hits(-3:9, 5, 0:6), wanted(-3:9, 5, 0:6), small(3, 40), line(100), owned(100)
  integer :: i, j, k, ni, nj, total
  type pair
    integer(1) :: flag = 0
    integer(2) :: half = 0
  end type
  type(pair), target :: pairs(40, 3)
  integer(2), pointer :: halves(:)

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

  total = 100000
  !$acc parallel loop gang reduction(+:total)
  do i = 1, total
    total = total + 1
  end do
  if (total /= 200000) error stop 'a bound that is reduced'

  do ni = 0, 9, 3
    call last_values(ni, total, k)
  end do

  halves(-5:) => pairs(:, 2)%half
  call strides(hits(9:-3:-3, :, 2), halves)
  if (any(hits(9:-3:-3, 4, 2) /= [2, 3, 4, 5, 6]*4) .or. any(pairs%flag /= 0)) error stop 'strides'
  if (any(pairs(:, 2)%half /= [(i, i = -5, 34)])) error stop 'strides of a pointer'
  print '(a)', 'PASS'
contains
  ! The last iteration gives `t` the value that it had before.
  subroutine last_values(n, t, spare)
    integer :: n, t, i, j
    integer, optional :: spare
    t = 0
    !$acc kernels
    do j = 1, n
      do i = 1, 3
        t = 3*n - i*j
        small(i, j) = t
      end do
    end do
    !$acc end kernels
    if (t /= 0) error stop 'last value of a nest'
    !$acc kernels
    !$acc loop gang(static:2)
    do j = 1, n
      t = j
      line(j) = t
    end do
    !$acc end kernels
    if (t /= n) error stop 'last value of chunks'
    !$acc kernels loop independent
    do j = 1, 100
      spare = j
      line(j) = 0
      owned(j) = spare
    end do
    if (sum(owned) /= 5050) error stop 'an optional temporary'
  end subroutine

  subroutine strides(matrix, vector)
    integer :: matrix(2:, :), i, j
    integer(2), pointer :: vector(:)
    !$acc parallel loop tile(2, 2)
    do j = 1, size(matrix, 2)
      do i = 2, ubound(matrix, 1)
        matrix(i, j) = i*j
      end do
    end do
    !$acc parallel loop
    do i = -5, 34
      vector(i) = int(i, 2)
    end do
  end subroutine
end program
