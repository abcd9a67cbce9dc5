! A gang's scalar and a pointer to it stay one variable in a loop that names no level.
program main
  implicit none
  integer, target :: v
  integer, pointer :: w
  integer :: sums(40), seen(400), i, m
  v = 0
  nullify (w)
  !$acc parallel num_gangs(3) firstprivate(v) private(w)
  w => v
  !$acc loop
  do i = 1, 40
    w = i
    !$acc loop vector reduction(+:v)
    do m = 1, 40
      v = v + m
    end do
    sums(i) = w
  end do
  !$acc end parallel
  if (any(sums /= [(820 + i, i = 1, 40)])) error stop 'a sum under two names'

  !$acc parallel num_gangs(3) firstprivate(v) private(w)
  w => v
  !$acc loop
  do i = 1, 400
    v = 2 * i
    seen(i) = w
  end do
  !$acc end parallel
  if (any(seen /= [(2 * i, i = 1, 400)])) error stop 'a value under two names'
  print '(a)', 'PASS'
end program
