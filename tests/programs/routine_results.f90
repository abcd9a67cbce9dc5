! Parallel routines whose threads build one result, recurse, or use their caller's private storage.
module routines
  implicit none
  type pair
    integer :: total, lanes(8)
  end type
contains
  function reversed(x, n) result(r)
    !$acc routine vector
    integer :: n, x(n), r(n), i
    !$acc loop vector
    do i = 1, n
      r(i) = x(n + 1 - i) + i
    end do
  end function

  function doubled(x) result(r)
    !$acc routine vector
    integer :: x(:), i
    integer, allocatable :: r(:)
    allocate (r(size(x)))
    !$acc loop vector
    do i = 1, size(x)
      r(i) = 2*x(i)
    end do
  end function

  type(pair) function summary(x)
    !$acc routine worker
    integer :: x(8), i
    !$acc loop worker
    do i = 1, 8
      summary%lanes(i) = x(9 - i)
    end do
    summary%total = sum(summary%lanes)
  end function

  recursive subroutine fold(x, depth)
    !$acc routine vector
    integer :: x(40), saved(40), i
    integer, value :: depth
    !$acc loop vector
    do i = 1, 40
      saved(i) = x(41 - i) + depth
    end do
    if (depth > 0) call fold(x, depth - 1)
    !$acc loop vector
    do i = 1, 40
      x(i) = x(i) + saved(41 - i)
    end do
  end subroutine

  subroutine flip(a, scratch)
    !$acc routine gang
    integer :: a(:, :), scratch(40), i, j
    !$acc loop gang
    do j = 1, size(a, 2)
      !$acc loop vector
      do i = 1, 40
        scratch(i) = a(i, j) + j
      end do
      !$acc loop vector
      do i = 1, 40
        a(i, j) = scratch(41 - i)
      end do
    end do
  end subroutine

  subroutine add(total, amount)
    !$acc routine seq
    integer :: total, amount
    !$acc atomic update
    total = total + amount
  end subroutine

  subroutine compute(a, p, total, on_device)
    integer :: a(40, 6), total, scratch(40), own, j
    type(pair) :: p(6)
    logical :: on_device
    !$acc parallel loop gang if(on_device)
    do j = 1, 6
      a(:, j) = reversed(a(:, j), 40) + doubled(a(40:1:-1, j))
      p(j) = summary(a(3:10, j))
      call fold(a(:, j), 3)
    end do
    !$acc parallel num_gangs(2) private(scratch) if(on_device)
    call flip(a, scratch)
    !$acc end parallel
    !$acc parallel loop private(own) copy(total) if(on_device)
    do j = 1, 6
      own = j
      call add(own, a(j, j))
      call add(total, own)
    end do
  end subroutine
end module

program routine_results
  use routines
  implicit none
  integer :: a(40, 6, 2), totals(2), i
  type(pair) :: p(6, 2)
  do i = 1, 2
    a(:, :, i) = reshape([(mod(7*i, 31), i=1, 240)], [40, 6])
    totals(i) = 0
    call compute(a(:, :, i), p(:, i), totals(i), i == 2)
  end do
  if (any(a(:, :, 1) /= a(:, :, 2))) error stop 1
  if (any(p(:, 1)%total /= p(:, 2)%total) .or. any(p(6, 1)%lanes /= p(6, 2)%lanes)) error stop 2
  if (any(totals /= sum([(i + a(i, i, 1), i=1, 6)]))) error stop 3
  print *, 'PASS'
end program
