! Loops make the trips that Fortran says, at the edges of each integer kind and for any step.
program loop_limits
  implicit none
  integer(1) :: tiny
  integer(8) :: long, trips, last
  integer :: i, j, lo, hi, step, want
  trips = 0
  !$acc parallel loop reduction(+:trips)
  do tiny = -128_1, 127_1
    trips = trips + 1
  end do
  if (trips /= 256) error stop 'FAIL integer(1)'
  trips = 0; last = huge(last)
  !$acc parallel loop reduction(+:trips)
  do long = last, -last, -last
    trips = trips + 1
  end do
  if (trips /= 3) error stop 'FAIL integer(8)'
  do lo = -3, 3
    do hi = -3, 3
      do step = -4, 4
        if (step == 0) cycle
        want = 0; trips = 0
        do i = lo, hi, step
          want = want + 3*(10 + i)
        end do
        !$acc parallel loop collapse(2) reduction(+:trips)
        do j = 2, 1, -1
          do i = lo, hi, step
            trips = trips + j*(10 + i)
          end do
        end do
        if (trips /= want) error stop 'FAIL steps'
      end do
    end do
  end do
  print *, 'PASS'
end program
