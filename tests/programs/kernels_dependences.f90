! Loops with no directive in kernels give the results of running in order, whether or not their
! iterations depend on each other. Each case runs once in a construct and once outside.
program kernels_dependences
  implicit none
  integer, parameter :: n = 300, m = 40
  type cell
    integer :: old, new
    integer :: sides(4)
  end type
  integer, target :: a(0:2*n), want(0:2*n)
  integer :: g(n, m), want_g(n, m), flat(n*m), want_flat(n*m), order(n), i, j, k, shift
  integer, pointer :: p(:), q(:)
  type(cell) :: cells(n)

  a = [(mod(7*i, 13), i = 0, 2*n)]
  want = a
  order = [(mod(i, 5) + 1, i = 1, n)]
  shift = 1

  !$acc kernels
  do i = 1, n
    a(i) = a(i - 1) + a(i)
  end do
  do i = 1, n
    a(i) = a(i + 1) - 1
  end do
  do i = 2, n, 2
    a(i) = a(i - 1) + a(i + 1)
  end do
  do i = n, 1, -1
    a(i + n) = a(i)
  end do
  do i = 1, n
    a(i + shift) = a(i) + 2
  end do
  do i = 1, n
    a(order(i)) = a(order(i)) + i
  end do
  do i = 1, n
    k = i / 2
    a(k) = a(k) + 1
  end do
  do i = 1, n
    a(i) = a(i) + a(n / 2)
  end do
  !$acc end kernels
  do i = 1, n
    want(i) = want(i - 1) + want(i)
  end do
  want(1:n) = want(2:n + 1) - 1
  want(2:n:2) = want(1:n - 1:2) + want(3:n + 1:2)
  want(n + 1:) = want(1:n)
  do i = 1, n
    want(i + 1) = want(i) + 2
  end do
  do i = 1, n
    want(order(i)) = want(order(i)) + i
  end do
  do i = 1, n
    want(i / 2) = want(i / 2) + 1
  end do
  do i = 1, n
    want(i) = want(i) + want(n / 2)
  end do
  if (any(a /= want)) error stop 1

  ! A wavefront, a recurrence in each direction, and rows that overlap when flattened.
  g = reshape([(mod(i, 11), i = 1, n*m)], [n, m])
  want_g = g
  flat = 1
  want_flat = 1
  !$acc kernels
  do j = 2, m
    do i = 1, n - 1
      g(i, j) = mod(g(i + 1, j - 1) + g(i, j), 1000)
    end do
  end do
  do j = 1, m
    do i = 2, n
      g(i, j) = mod(g(i - 1, j) + g(i, j), 1000)
    end do
  end do
  do j = 1, m - 1
    do i = 1, n + 1
      flat(i + (j - 1)*n) = flat(i + (j - 1)*n)*2 + j
    end do
  end do
  !$acc end kernels
  do j = 2, m
    want_g(:n - 1, j) = mod(want_g(2:, j - 1) + want_g(:n - 1, j), 1000)
  end do
  do i = 2, n
    want_g(i, :) = mod(want_g(i - 1, :) + want_g(i, :), 1000)
  end do
  do j = 1, m - 1
    want_flat((j - 1)*n + 1:j*n + 1) = want_flat((j - 1)*n + 1:j*n + 1)*2 + j
  end do
  if (any(g /= want_g) .or. any(flat /= want_flat)) error stop 2

  ! Two names for one array.
  a = 1
  p => a(1:n)
  q => a(2:n + 1)
  !$acc data copy(a)
  !$acc kernels
  do i = 1, n
    q(i) = p(i) + 1
  end do
  !$acc end kernels
  !$acc end data
  if (any(a(1:n + 1) /= [(i, i = 1, n + 1)])) error stop 3

  cells = cell(1, 0, 0)
  !$acc kernels
  do i = 2, n
    cells(i)%new = cells(i - 1)%old + i
    cells(i)%sides(2) = cells(i - 1)%sides(1) + 1
  end do
  do i = 2, n
    cells(i)%old = cells(i - 1)%old + 1
  end do
  !$acc end kernels
  if (any(cells(2:)%new /= [(i + 1, i = 2, n)]) .or. any(cells(2:)%sides(2) /= 1)) error stop 4
  if (any(cells%old /= [(i, i = 1, n)])) error stop 5
  print *, 'PASS'
end program
