! Code between parallel loops runs once for a gang or a worker, and sees what those loops wrote.
program single_modes
  implicit none
  integer, parameter :: n = 300, m = 7
  call shifted_rows
  call worker_scratch(n)
  call flags_and_temporaries
  call counters
  call branches
  print *, 'PASS'
contains
  ! Each loop reads what other lanes wrote in the one before.
  subroutine shifted_rows
    integer :: i, j, row(n), a(n, m), calls(m)
    calls = 0
    !$acc parallel loop gang private(row) copyout(a) copy(calls) num_gangs(3)
    do j = 1, m
      !$acc loop vector
      do i = 1, n
        row(i) = i * j
      end do
      calls(j) = calls(j) + row(n)
      row(1) = -calls(j)
      !$acc loop vector
      do i = 1, n
        a(i, j) = row(n + 1 - i)
      end do
    end do
    do j = 1, m
      if (calls(j) /= n * j .or. a(n, j) /= -n * j) error stop 'FAIL once'
      if (any(a(:n - 1, j) /= [((n + 1 - i) * j, i = 1, n - 1)])) error stop 'FAIL rows'
    end do
  end subroutine

  subroutine worker_scratch(length)
    integer, intent(in) :: length
    integer :: i, j, k, total, fixed(40), sized(length), sums(m, 3), lanes
    do lanes = 1, 64, 21
      !$acc parallel loop gang num_workers(3) vector_length(lanes) copyout(sums)
      do k = 1, 3
        !$acc loop worker private(fixed, sized, total)
        do j = 1, m
          !$acc loop vector
          do i = 1, length
            sized(i) = i + j
            if (i <= 40) fixed(i) = k
          end do
          total = sized(length)
          !$acc loop vector reduction(+:total)
          do i = 1, 40
            total = total + fixed(41 - i) * sized(i)
          end do
          sums(j, k) = total
        end do
      end do
      do k = 1, 3
        if (any(sums(:, k) /= [(length + j + k * (820 + 40 * j), j = 1, m)])) error stop 'FAIL workers'
      end do
    end do
  end subroutine

  ! Neither scalar has a clause: one is a temporary, and the other is read after the loop.
  subroutine flags_and_temporaries
    integer :: i, j, t, a(n, m), b(n, m), where_found(m), place
    a = 0
    a(211, 2) = 1
    a(3, 5) = 1
    !$acc parallel loop gang copyin(a) copyout(b, where_found)
    do j = 1, m
      place = 0
      !$acc loop vector
      do i = 1, n
        t = i + a(i, j)
        b(i, j) = 2 * t
        if (a(i, j) == 1) place = i
      end do
      where_found(j) = place
    end do
    if (any(where_found /= [0, 211, 0, 0, 3, 0, 0])) error stop 'FAIL flag'
    if (any(b /= 2 * (spread([(i, i = 1, n)], 2, m) + a))) error stop 'FAIL temporary'
  end subroutine

  subroutine counters
    integer :: i, j, next, mine, seen, owner(n, m), counts(m)
    next = 0
    !$acc parallel loop gang private(mine, seen) copy(next) copyout(owner, counts)
    do j = 1, m
      !$acc atomic capture
      next = next + 1
      mine = next
      !$acc end atomic
      seen = 0
      !$acc loop vector
      do i = 1, n
        owner(i, mine) = mine
        !$acc atomic update
        seen = seen + 1
      end do
      counts(j) = seen
    end do
    if (next /= m .or. any(counts /= n)) error stop 'FAIL counts'
    if (any(owner /= spread([(j, j = 1, m)], 1, n))) error stop 'FAIL tickets'
  end subroutine

  ! All lanes must agree on when the sequential loop ends.
  subroutine branches
    integer :: i, j, a(n, m), sweeps(m), most
    a = spread([(mod(i, 17), i = 1, n)], 2, m)
    sweeps = 0
    !$acc parallel loop gang copy(a, sweeps) private(most)
    do j = 1, m
      do
        most = 0
        !$acc loop vector reduction(max:most)
        do i = 1, n
          a(i, j) = max(a(i, j) - j, 0)
          most = max(most, a(i, j))
        end do
        sweeps(j) = sweeps(j) + 1
        if (most == 0 .or. sweeps(j) > 99) exit
      end do
    end do
    if (any(sweeps /= [((16 + j - 1) / j, j = 1, m)]) .or. any(a /= 0)) error stop 'FAIL sweeps'
  end subroutine
end program
