! A loop that gangs are to share runs once in all, even if it has branches or cannot be shared.
module loops_run_once_routines
contains
  subroutine accumulate(a, n)
    !$acc routine gang
    integer :: n, a(n), i
    !$acc loop auto
    do i = 2, n
      a(i) = a(i) + a(i - 1)
    end do
  end subroutine
end module

program loops_run_once
  use loops_run_once_routines
  implicit none
  integer, parameter :: n = 300
  integer :: a(n), b(n), g(n, 9), table(n), i, j, k, step, total

  step = -2
  a = 0
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = n, 1, step
    k = i
    do while (k > 1)
      k = k/2
      if (k == 5) exit
      a(i) = a(i) + 1
    end do
    total = total + 1
  end do
  if (total /= n/2 .or. any(a(1::2) /= 0) .or. a(256) /= 8 .or. a(20) /= 1) error stop 1

  g = 0
  !$acc parallel loop collapse(2) num_gangs(4)
  do j = 1, 9, 2
    do i = 3, n
      do k = 1, 10
        if (k > j) exit
        g(i, j) = g(i, j) + 1
      end do
    end do
  end do
  if (any(g(3:, 1::2) /= spread([1, 3, 5, 7, 9], 1, n - 2)) .or. sum(g) /= 25*(n - 2)) error stop 2

  a = 1
  b = 1
  !$acc parallel loop auto num_gangs(4)
  do i = 2, n
    a(i) = a(i) + a(i - 1)
  end do
  !$acc parallel num_gangs(4)
  call accumulate(b, n)
  !$acc end parallel
  if (any(a /= [(i, i = 1, n)]) .or. any(b /= a)) error stop 3

  ! Each gang needs all of its own table.
  !$acc parallel num_gangs(4) private(table)
  !$acc loop
  do i = 1, n
    table(i) = 2*i
  end do
  !$acc loop gang
  do i = 1, n
    b(i) = table(n + 1 - i)
  end do
  !$acc end parallel
  if (any(b /= [(2*(n + 1 - i), i = 1, n)])) error stop 4

  ! The table is one gang's temporary, which lanes must not share.
  !$acc parallel private(table)
  !$acc loop
  do i = 1, n
    table(1) = i
    table(2) = table(1) + 1
    b(i) = table(1)*table(2)
  end do
  !$acc end parallel
  if (any(b /= [(i*(i + 1), i = 1, n)])) error stop 5

  ! No gang is named, so the second loop may count on the first.
  !$acc parallel
  k = 3
  !$acc loop
  do i = 1, n
    a(i) = k*i
  end do
  k = k + 1
  !$acc loop
  do i = 1, n
    b(i) = a(n + 1 - i) + k
  end do
  !$acc end parallel
  if (any(b /= [(3*(n + 1 - i) + 4, i = 1, n)])) error stop 6
  print *, 'PASS'
end program
