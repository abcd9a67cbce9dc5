! A DO in `kernels` may have any branch in it, with or without a directive, and any branch may leave
! an inner loop that has one.
program branches_in_kernels
  implicit none
  integer, parameter :: n = 200
  integer :: a(n), expected(n), i, j, k, found, last
  integer, pointer :: p
  integer, allocatable :: q

  do i = 1, n
    do j = 2, i
      if (mod(i, j) == 0) exit
    end do
    expected(i) = j
  end do
  !$acc kernels
  do i = 1, n
    do j = 2, i
      if (mod(i, j) == 0) exit
    end do
    a(i) = j
  end do
  !$acc end kernels
  if (any(a /= expected)) error stop 'exit'
  a = 0
  !$acc kernels loop independent gang vector
  do i = 1, n
    do 10 j = 2, i
      if (mod(i, j) == 0) goto 20
10  continue
20  a(i) = j
  end do
  if (any(a /= expected)) error stop 'goto under a directive'

  !$acc parallel loop
  rows: do i = 1, n
    a(i) = 0
    !$acc loop seq
    do j = 2, n
      if (j > i) goto 30
      if (j == 7) exit
      if (mod(i, j) == 0) cycle rows
    end do
    a(i) = -5
30  a(i) = a(i) + j
  end do rows
  if (any(a /= merge(2, 0, expected >= 7 .or. [(i == 1, i = 1, n)]))) error stop 'out of an inner loop'
  !$acc serial
  !$acc loop collapse(2)
  do i = 1, n
    do j = 1, n
      a(1) = i * j
      if (i * j > 201) goto 40
    end do
  end do
40 continue
  !$acc end serial
  if (a(1) /= 202) error stop 'out of collapsed loops'
  a = expected

  !$acc kernels
  search: do i = 1, n
    do j = 1, 3
      if (a(i) * j > 100) exit search
    end do
  end do search
  found = i
  do k = 1, n
    select case (mod(k, 3))
    case (0)
      a(k) = -1
    case default
      a(k) = 0
      do while (a(k) < k)
        a(k) = a(k) + 7
      end do
    end select
  end do
  last = k
  !$acc end kernels
  if (found /= 37 .or. last /= n + 1) error stop 'the last values of DO variables'
  if (any(a /= [(merge(-1, (i + 6) / 7 * 7, mod(i, 3) == 0), i = 1, n)])) error stop 'select case'

  allocate (p, q)
  !$acc serial copy(p, q, found)
  do p = 1, 5
    do q = 1, 2
      a(p) = p * q
    end do
  end do
  associate (index => found)
    do index = 6, 7
      a(index) = index
    end do
  end associate
  !$acc end serial
  if (any([p, q, found, a(:7)] /= [6, 3, 8, 2, 4, 6, 8, 10, 6, 7])) error stop 'indirect variables'
  !$acc parallel loop
  do p = 1, n
    a(p) = p
  end do
  if (sum(a) /= 20100) error stop 'a pointer under a directive'
  deallocate (p, q)
  print '(a)', 'PASS'
end program
