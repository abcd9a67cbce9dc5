! DO CONCURRENT means in a construct what it means outside one, wherever its statement comes from.
#define EVEN(i) do concurrent (i = 1:n, mod(i, 2) == 0)
program concurrent_loops
  implicit none
  integer, parameter :: n = 12
  integer :: a(n), b(n, n), expected(n, n), i, j, k, t, total, most, seed(2)
  integer, target :: aim
  integer, pointer :: p
  i = -1; j = -2; t = -3; a = 0

  !$acc parallel loop
  EVEN(i)
    a(i) = 1
  end do
  !$acc kernels
  if (n > 0) then; DO 10, CONCURRENT (I = N:1:-3, & ! a comment
      & I > 3)
    a(i) = a(i) + 10
10 continue; end if
  !$acc end kernels
  if (any(a /= [0, 1, 0, 1, 0, 11, 0, 1, 10, 1, 0, 11])) error stop 'masks'

  expected = 0
  do concurrent (i = 1:n, j = 1:n, i < j)
    expected(i, j) = i + 100 * j
  end do
  b = 0
  !$acc parallel loop collapse(2)
  do concurrent (integer(8) :: x = 1:n, y = 1:n, x < y)
    b(x, y) = x + 100 * y
  end do
  call check('collapse')
  !$acc parallel loop tile(4, 4)
  do concurrent (j = 1:n, i = 1:n, i < j)
    b(i, j) = i + 100 * j
  end do
  !$acc end parallel loop
  call check('tile')
  !$acc kernels loop independent collapse(2)
  do concurrent (j = 1:n, j > 1)
    do concurrent (i = 1:n, i < j)
      b(i, j) = i + 100 * j
    end do
  end do
  call check('a collapsed nest')
  !$acc parallel loop collapse(2)
  do k = 1, n
    do concurrent (i = 1:n, i < k) local(t)
      t = 100 * k
      b(i, k) = i + t
    end do
  end do
  call check('inside a plain DO')
  !$acc parallel
  pairs: do concurrent (j = 1:n, i = 1:n) local(t) shared(b)
    if (i >= j) cycle pairs
    t = 0
    do while (t < j)
      t = t + 1
    end do
    b(i, j) = i + 100 * t
  end do pairs
  !$acc end parallel
  call check('around DO WHILE')
  !$acc kernels
  do concurrent (j = 1:n, i = 1:n, i < j) local(t)
    t = 0
    do while (t < j)
      t = t + 1
    end do
    b(i, j) = i + 100 * t
  end do
  !$acc end kernels
  call check('around DO WHILE in kernels')

  !$acc parallel loop collapse(2)
  do j = 1, n
    !dir$ ivdep
    do i = 1, n
      b(i, j) = expected(i, j)
    end do
  end do
  call check('a directive between loops')

  total = 5; most = 0
  !$acc parallel loop copy(most) reduction(+:total)
  do concurrent (i = 1:n, j = 1:2, i /= n) reduce(+:total) reduce(max:most)
    total = total + i
    most = max(most, i * j)
  end do
  !$acc parallel
  do concurrent (i = 1:n) reduce(+:total)
    total = total + 1
  end do
  !$acc end parallel
  if (total /= 149 .or. most /= 22) error stop 'reduce'

  seed = [1, 2]; aim = 1000; p => aim
  !$acc kernels
  do concurrent (i = 1:n) local_init(t, seed, p)
    t = t + i
    seed(1) = seed(1) + t
    a(i) = sum(seed) + p
  end do
  !$acc end kernels
  if (any(a /= [(1000 + k, k = 1, n)])) error stop 'local_init'
  !$acc serial loop
  do concurrent (i = 1:n) local_init(t)
    t = t + i
    a(i) = t
  end do
  if (any(a /= [(k - 3, k = 1, n)])) error stop 'local_init in serial'
  if (any([i, j, t, seed] /= [-1, -2, -3, 1, 2])) error stop 'an outer variable has changed'
  call on_the_host
  if (t /= -3 .or. total /= 147) error stop 'localities in data'
  print '(a)', 'PASS'
contains
  subroutine on_the_host
    !$acc data copy(a)
    do concurrent (i = 1:4) local_init(t, p) reduce(+:total) shared(a)
      t = t + i
      a(i) = p
      total = total + t
    end do
    !$acc end data
  end subroutine

  subroutine check(what)
    character(*), intent(in) :: what
    if (any(b /= expected)) error stop what
    b = 0
  end subroutine
end program
