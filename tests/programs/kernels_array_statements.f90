! Array statements in kernels evaluate their whole right side before they store.
program kernels_array_statements
  implicit none
  integer, parameter :: n = 200
  integer, allocatable :: a(:), b(:)
  integer :: want(-1:n - 2), fixed(0:n - 1), g(n, n), h(n, n), i, j, step, total, positive, extent
  real :: x(n), largest, of_none
  logical :: found

  allocate (a(-1:n - 2), b(n))
  a = [(mod(7*i, 23) - 9, i = 1, n)]
  want = a
  extent = 0

  !$acc kernels
  b = a*2
  fixed = b + a
  a(0:) = a(:n - 3)
  a(:) = a(n - 2:-1:-1)
  a = a + a(3)
  do step = 1, 3
    a(0:n - 3) = a(-1:n - 4) - a(1:n - 2)
  end do
  !$acc end kernels
  if (any(b /= want*2) .or. any(fixed /= want*3)) error stop 1
  want(0:) = want(:n - 3)
  want = want(n - 2:-1:-1)
  want = want + want(3)
  do step = 1, 3
    want(0:n - 3) = want(-1:n - 4) - want(1:n - 2)
  end do
  if (any(a /= want) .or. lbound(a, 1) /= -1) error stop 2

  !$acc kernels
  where (a > 0)
    a = -a
    b = a
  elsewhere(a < -20)
    b = 1
  elsewhere
    b = 2
  end where
  where (fixed(1:) > 0) fixed(1:) = fixed(:n - 2)
  !$acc end kernels
  if (any(b /= merge(-want, merge(1, 2, want < -20), want > 0))) error stop 3
  want = [(3*(mod(7*i, 23) - 9), i = 1, n)]
  if (any(fixed(1:) /= merge(want(:n - 3), want(0:), want(0:) > 0))) error stop 4

  !$acc kernels
  forall (i=1:n, j=1:n) g(i, j) = i + 1000*j
  h = transpose(g)
  g = transpose(g) + 1
  forall (i=2:n, mod(i, 3) > 0) h(i, 1) = h(i - 1, 1)
  !$acc end kernels
  if (any(g(:, 2:) /= h(:, 2:) + 1) .or. h(5, 9) /= 5009) error stop 5
  if (any(h(2:, 1) /= [(1 + 1000*merge(i - 1, i, mod(i, 3) > 0), i = 2, n)])) error stop 6

  b = [(i - 50, i = 1, n)]
  x = -real(b)**2 - 1
  !$acc kernels
  total = sum(b, b > 0) + dot_product(b, b) + minval(g(:, 2))
  positive = count(b > 0)
  found = any(b == 150) .and. .not. all(b > 0)
  largest = maxval(x)
  of_none = maxval(x(:extent))
  b = b - sum(b)/n
  !$acc end kernels
  if (total /= 150*151/2 + sum([((i - 50)**2, i = 1, n)]) + 1003 .or. positive /= 150) error stop 7
  if (.not. found .or. largest /= -1 .or. of_none /= -huge(x)) error stop 8
  if (any(b /= [(i - 100, i = 1, n)])) error stop 9
  print *, 'PASS'
end program
