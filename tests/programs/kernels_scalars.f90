! Scalars in kernels are copied, so each ends with the value that running in order gives it.
module kernels_scalars_state
  integer :: scratch
contains
  subroutine twice(x, y)
    !$acc routine seq
    integer, intent(in) :: x
    integer, intent(out) :: y
    y = 2*x
  end subroutine
end module

program kernels_scalars
  use kernels_scalars_state
  implicit none
  integer, parameter :: n = 500
  integer :: a(n), b(n), g(n, 20), rows, none, i, j, t, u, found, next
  integer :: total, least, most, bits, product, place
  logical :: all_even, any_big, seen
  complex :: z

  a = [(mod(37*i, 101), i = 1, n)]
  rows = 20
  none = 0

  t = -1
  u = -1
  found = -1
  !$acc kernels
  do i = n, 1, -3
    t = a(i) + 1
    b(i) = t
  end do
  do i = 1, none
    u = a(i)
    b(i) = u
  end do
  do i = 1, n
    if (a(i) == 5) found = i
  end do
  !$acc end kernels
  if (t /= a(2) + 1 .or. u /= -1 .or. found /= findloc(a, 5, 1, back=.true.)) error stop 1

  !$acc kernels
  do j = 1, rows
    do i = 1, n
      if (a(i) > 50) then
        scratch = i + j
      else
        scratch = i - j
      end if
      g(i, j) = scratch
    end do
  end do
  next = i*1000 + j
  !$acc end kernels
  if (scratch /= g(n, rows) .or. next /= (n + 1)*1000 + rows + 1) error stop 2
  if (any(g(:, 7) /= [(i + merge(7, -7, a(i) > 50), i = 1, n)])) error stop 3

  total = 3
  least = 1000
  most = -1
  bits = 0
  product = 1
  all_even = .true.
  any_big = .false.
  seen = .false.
  z = (1, 1)
  !$acc kernels
  do i = 1, n
    total = total + a(i) - 1
    least = min(least, a(i) + 2)
    if (a(i) > most) most = a(i)
    bits = ieor(bits, a(i))
    if (mod(i, 100) == 0) product = product*2
    all_even = all_even .and. mod(a(i), 2) == 0
    any_big = any_big .or. a(i) > 99
    z = z + cmplx(1, a(i))
    if (a(i) == 7) seen = .true.
  end do
  do i = 1, n
    b(i) = total
  end do
  !$acc end kernels
  if (total /= 3 + sum(a) - n .or. least /= 2 .or. most /= 100 .or. bits /= iparity(a)) error stop 4
  if (product /= 32 .or. all_even .or. .not. (any_big .and. seen)) error stop 5
  if (z /= cmplx(n + 1, sum(a) + 1) .or. any(b /= total)) error stop 6

  ! These only look like reductions.
  total = 0
  most = -1
  t = 0
  !$acc kernels
  do i = 1, n
    total = total + a(i)
    b(i) = total
  end do
  do i = 1, n
    if (a(i) > most) then
      most = a(i)
      place = i
    end if
  end do
  do i = 1, n
    t = a(i) - t
  end do
  !$acc end kernels
  if (any(b /= [(sum(a(:i)), i = 1, n)]) .or. place /= maxloc(a, 1)) error stop 7
  if (t /= sum(a(2::2)) - sum(a(1::2))) error stop 8

  ! With no private clause, a temporary must still not be shared.
  total = 0
  !$acc kernels
  !$acc loop independent
  do i = 1, n
    b(i) = 0
    if (a(i) > 10) scratch = a(i)
    call twice(i, u)
    if (a(i) > 10) b(i) = scratch + u
    total = total + 1
  end do
  !$acc end kernels
  if (any(b /= [(merge(a(i) + 2*i, 0, a(i) > 10), i = 1, n)])) error stop 9
  if (total /= n .or. u /= 2*n) error stop 10
  print *, 'PASS'
end program
