! Parallel loops get the private and reduction clauses that programs leave out.
subroutine twice(x, y)
  !$acc routine seq
  integer :: x, y
  if (x > 0) y = 2 * x
end subroutine

subroutine note(x, found, total)
  !$acc routine seq
  integer :: x, total
  logical :: found
  if (x == 377) found = .true.
  total = total + x
end subroutine

program main
  implicit none
  external twice, note
  !$acc routine(twice) seq
  !$acc routine(note) seq
  integer :: a(500), b(500, 8), sums(8), counts(0:9), i, j, t, total
  logical :: found, seen(8)
  a = [(i, i = 1, 500)]

  t = 0
  !$acc parallel loop
  do i = 1, 500
    call twice(a(i), t)
    b(i, 1) = t
  end do
  if (any(b(:, 1) /= 2 * a)) error stop 'a temporary that a routine sets'

  !$acc parallel loop gang private(t)
  do j = 1, 8
    !$acc loop vector
    do i = 1, 500
      if (mod(i, 2) == 0) t = i + j
      if (mod(i, 2) == 0) b(i, j) = t
    end do
  end do
  if (any(b(2::2, 8) /= a(2::2) + 8)) error stop 'a temporary under a condition'

  total = 0
  !$acc parallel loop gang private(found) reduction(+:total)
  do j = 1, 8
    found = .false.
    !$acc loop vector
    do i = 1, 100 * min(j, 5)
      call note(a(i), found, total)
    end do
    seen(j) = found
  end do
  if (any(seen .neqv. [(j >= 4, j = 1, 8)])) error stop 'a flag that a routine sets'
  if (total /= 5050 + 20100 + 45150 + 80200 + 4 * 125250) error stop 'a sum that a routine adds to'

  !$acc parallel loop gang private(t)
  do j = 1, 8
    t = -1
    !$acc loop worker
    do i = 1, 500
      if (a(i) == 70 * j) t = i
    end do
    sums(j) = t
  end do
  if (any(sums /= [(70 * j, j = 1, 7), -1])) error stop 'a search'

  counts = 0
  !$acc parallel reduction(+:counts)
  !$acc loop gang
  do j = 1, 8
    !$acc loop vector
    do i = 1, 500
      counts(mod(a(i), 10)) = counts(mod(a(i), 10)) + 1
    end do
  end do
  !$acc end parallel
  if (any(counts /= 400)) error stop 'an array that the construct reduces'

  !$acc parallel loop gang reduction(+:counts(2:3))
  do j = 1, 8
    !$acc loop worker
    do t = 1, 2
      !$acc loop vector
      do i = 1, 500
        counts(2 + mod(i, 2)) = counts(2 + mod(i, 2)) + 1
      end do
    end do
  end do
  if (any(counts(1:4) /= [400, 4400, 4400, 400])) error stop 'a section that a loop reduces'
  print '(a)', 'PASS'
end program
