! gang(static:) gives each chunk to its gang, and a gang keeps its private scalars between loops.
module tickets
  implicit none
contains
  subroutine draw(ticket, seats)
    !$acc routine gang
    integer :: ticket, seats, seat
    !$acc loop gang(static:1)
    do seat = 1, seats
      ticket = 100 + seat
    end do
  end subroutine
end module

program main
  use tickets
  implicit none
  integer, parameter :: teams = 6
  integer :: fine(1600), coarse(400), grid(8, 50), got(teams), i, j, chunk, ticket, seat
  real(8) :: weight

  fine = 0
  !$acc parallel num_gangs(8) vector_length(1) copy(fine) copyout(coarse)
  !$acc loop gang(static:4)
  do i = 1, 1600
    fine(i) = 1
  end do
  !$acc loop gang(static:1)
  do i = 1, 400
    coarse(i) = sum(fine(4 * i - 3:4 * i))
  end do
  !$acc end parallel
  if (any(coarse /= 4)) error stop 'constant chunks'

  fine = 0
  chunk = 3
  !$acc parallel num_gangs(7) vector_length(32) copy(fine) copyout(coarse)
  !$acc loop gang(static:4 * chunk) vector
  do i = 1600, 1, -1
    fine(i) = fine(i) + 1
  end do
  !$acc loop gang(static:chunk) worker
  do i = 400, 1, -1
    coarse(i) = sum(fine(4 * i - 3:4 * i))
  end do
  !$acc end parallel
  if (any(coarse /= 4)) error stop 'variable chunks, with lanes and workers'

  grid = 0
  !$acc parallel num_gangs(5) copy(grid, coarse)
  !$acc loop gang(static:8) vector collapse(2)
  do j = 1, 50
    do i = 1, 8
      grid(i, j) = grid(i, j) + j
    end do
  end do
  !$acc loop gang(static:1)
  do j = 1, 50
    coarse(j) = sum(grid(:, j))
  end do
  !$acc end parallel
  if (any(coarse(:50) /= [(8 * j, j = 1, 50)])) error stop 'a collapsed nest'

  fine = 0
  !$acc parallel num_gangs(9) copy(fine)
  !$acc loop gang(static:*) vector
  do i = 1, 1599
    fine(i) = fine(i) + i
  end do
  !$acc loop gang(static:*)
  do i = 1, 1599
    fine(i) = 2 * fine(i)
  end do
  !$acc end parallel
  if (any(fine /= [(2 * i, i = 1, 1599), 0])) error stop 'chunks of our choice'

  !$acc parallel num_gangs(teams) private(ticket) copy(got)
  ticket = -1
  !$acc loop gang(static:1)
  do seat = 1, teams
    ticket = 100 + seat
  end do
  !$acc loop gang(static:1)
  do seat = 1, teams
    got(seat) = ticket
  end do
  !$acc end parallel
  call check_tickets('a private scalar')

  weight = 0
  !$acc parallel num_gangs(teams) vector_length(32) copy(got)
  !$acc loop gang(static:1) vector
  do seat = 1, teams
    weight = 100 + seat
  end do
  !$acc loop gang(static:1)
  do seat = 1, teams
    got(seat) = nint(weight)
  end do
  !$acc end parallel
  call check_tickets('a firstprivate scalar, with lanes')

  !$acc parallel num_gangs(teams) private(ticket) copy(got)
  ticket = -1
  call draw(ticket, teams)
  !$acc loop gang(static:1)
  do seat = 1, teams
    got(seat) = ticket
  end do
  !$acc end parallel
  call check_tickets('the argument of a gang routine')
  print '(a)', 'PASS'
contains
  ! With any number of gangs, the gang of a seat has drawn that seat's ticket or a later one.
  subroutine check_tickets(what)
    character(*) :: what
    integer :: k
    if (any(got < [(100 + k, k = 1, teams)] .or. got > 100 + teams)) error stop what
    got = 0
  end subroutine
end program
