! Tiled loops visit each element once: with remainders, counting down, with a step known only at
! run time, with no trips, and up to the end of the variable's type.
program tile_shapes
  implicit none
  integer :: step
  logical :: ok = .true.

  call plane(1, 13, 1, 1, 7, 1)
  call plane(13, 1, -1, 7, 1, -2)
  call plane(2, 13, 5, 7, 7, 1)
  call plane(5, 4, 1, 1, 7, 1)
  call plane(1, 13, 1, 1, 7, -1)
  do step = -4, 4
    if (step /= 0) call line(step)
  end do
  call cube()
  call ends_of_types()
  if (.not. ok) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine plane(i0, i1, di, j0, j1, dj)
    integer, intent(in) :: i0, i1, di, j0, j1, dj
    integer :: visits(13, 7), expected(13, 7), i, j
    visits = 0
    expected = 0
    expected(i0:i1:di, j0:j1:dj) = 2
    !$acc parallel loop tile(4, 3) gang vector copy(visits)
    do j = j0, j1, dj
      do i = i0, i1, di
        visits(i, j) = visits(i, j) + 1
      end do
    end do
    !$acc kernels loop tile(*, *) copy(visits)
    do j = j0, j1, dj
      do i = i0, i1, di
        visits(i, j) = visits(i, j) + 1
      end do
    end do
    ok = ok .and. all(visits == expected)
  end subroutine

  subroutine line(step)
    integer, intent(in) :: step
    integer :: i, total, expected, twice
    total = 100
    expected = 100 + 2 * sum([(i * i, i = -35 * step, 35 * step + 1, step)])
    !$acc parallel loop tile(*) gang worker reduction(+:total) private(twice)
    do i = -35 * step, 35 * step + 1, step
      twice = 2 * i
      total = total + twice * i
    end do
    ok = ok .and. total == expected
  end subroutine

  subroutine cube()
    integer :: a(5, 6, 7), sums(3), i, j, k, m, largest
    a = 0
    sums = 1
    largest = -1
    !$acc parallel loop tile(2, 100, 3) copy(a) reduction(+:sums) reduction(max:largest)
    do k = 7, 1, -1
      do j = 1, 6
        do i = 5, 1, -1
          do m = 1, 3
            sums(m) = sums(m) + m
          end do
          a(i, j, k) = a(i, j, k) + i + 5 * (j - 1) + 30 * (k - 1)
          largest = max(largest, a(i, j, k))
        end do
      end do
    end do
    ok = ok .and. all(reshape(a, [210]) == [(i, i = 1, 210)])
    ok = ok .and. all(sums == [211, 421, 631]) .and. largest == 210
  end subroutine

  subroutine ends_of_types()
    integer(1) :: small
    integer(8) :: wide
    integer :: i, trips
    trips = 0
    !$acc parallel loop tile(100) reduction(+:trips)
    do small = -127_1, 126_1
      trips = trips + 1
    end do
    !$acc parallel loop tile(8) reduction(+:trips)
    do i = -2000000000, 1000000000, 1000000000
      trips = trips + 1000
    end do
    !$acc serial loop tile(8) reduction(+:trips)
    do wide = huge(wide) - 10, huge(wide) - 1
      trips = trips + 10000
    end do
    ok = ok .and. trips == 104254
  end subroutine
end program
