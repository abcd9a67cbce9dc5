! A clause on a section or an element leaves the other elements shared.
! NO-ORACLE: its openacc-legalize-data-values indexes a section as if it were the whole array.
program private_section_neighbours
  implicit none
  integer, parameter :: n = 50
  integer :: i, j, a(0:n), b(8), got(n)
  integer, allocatable :: h(:, :)
  a = 1
  !$acc parallel loop gang copy(a)
  do i = 1, n
    !$acc loop vector reduction(+:a(i))
    do j = 1, 200
      a(i) = a(i) + a(0) * i
    end do
  end do
  if (any(a /= [(1 + 200 * i, i = 0, n)])) error stop 'FAIL element'

  allocate (h(-1:2, 3))
  h = 2
  !$acc parallel loop copy(h) reduction(+:h(-1:2, 2))
  do i = 1, 400
    h(mod(i, 4) - 1, 2) = h(mod(i, 4) - 1, 2) + h(0, 1)
    if (i == 7) h(1, 3) = 9
  end do
  if (any(h(:, 2) /= 202) .or. any(h(:, 1) /= 2) .or. h(1, 3) /= 9) error stop 'FAIL column'

  b = [(10 * i, i = 1, 8)]
  !$acc data copy(b)
  !$acc parallel copyout(got) present(b)
  !$acc loop gang vector private(b(2:3))
  do i = 1, n
    b(2:3) = i
    got(i) = b(1) + b(2) + b(3) + b(8)
  end do
  !$acc end parallel
  !$acc end data
  if (any(got /= [(90 + 2 * i, i = 1, n)]) .or. b(2) /= 20) error stop 'FAIL private'

  !$acc parallel loop gang num_gangs(n) firstprivate(b(1:2), b(5:6)) copyout(got)
  do i = 1, n
    b(2) = i
    got(i) = b(1) + b(2) + b(6)
  end do
  if (any(got /= [(70 + i, i = 1, n)]) .or. b(2) /= 20) error stop 'FAIL two sections'
  print *, 'PASS'
end program
