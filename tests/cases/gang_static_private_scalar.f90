! A gang's private scalar, set in one gang(static:1) loop, must still hold that gang's value in the next such loop.
! devices: host emu
program gang_static_private_scalar
  implicit none
  integer, parameter :: teams = 6
  integer :: ticket, seat, got(teams)
  got = 0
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
  ! With any number of gangs, the gang of a seat has drawn that seat's ticket or a later one.
  do seat = 1, teams
    if (got(seat) < 100 + seat .or. got(seat) > 100 + teams) then
      print *, got
      error stop 'a gang lost its ticket'
    end if
  end do
  print '(a)', 'PASS'
end program
