! Code between and around the nests of kernels runs once, and each nest sees all that came before.
program kernels_launch_order
  implicit none
  integer, parameter :: n = 700
  integer :: a(n), b(n), want(n), steps, limit, visits, i, t
  logical :: reverses

  a = [(i, i = 1, n)]
  want = a
  steps = 4
  visits = 0
  reverses = .true.

  !$acc kernels async(1) num_gangs(3)
  do t = 1, steps
    visits = visits + 1
    do i = 1, n
      b(i) = a(n + 1 - i) + t
    end do
    b(1) = b(1) + 1
    if (reverses) then
      !$acc loop gang vector(64)
      do i = t, n
        a(i) = b(i) + b(1)
      end do
    end if
  end do
  !$acc end kernels
  !$acc wait(1)
  do t = 1, steps
    b = want(n:1:-1) + t
    b(1) = b(1) + 1
    want(t:) = b(t:) + b(1)
  end do
  if (any(a /= want) .or. visits /= steps) error stop 1

  ! Only the device knows these bounds and conditions.
  a = 1
  a(1) = 3
  !$acc kernels
  limit = a(1)
  do t = 1, limit
    do i = 1, n
      b(i) = a(n + 1 - i)
    end do
    do i = 1, n
      a(i) = b(i) + 1
    end do
  end do
  if (a(n) == 6) a = a + 1
  do i = 1, a(1)
    a(i) = 0
  end do
  !$acc end kernels
  if (any(a(:5) /= 0) .or. any(a(6:n - 1) /= 5) .or. a(n) /= 7) error stop 2
  print *, 'PASS'
end program
