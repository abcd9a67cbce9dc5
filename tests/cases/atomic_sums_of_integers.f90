! An atomic sum is exact among threads, whatever the kinds of its two sides.
program atomic_sums_of_integers
  implicit none
  integer(8) :: wide
  integer(2) :: narrow
  integer :: plain, ticket, taken(500), i
  wide = 0; narrow = 0; plain = 0; taken = 0
  !$acc parallel loop copy(wide, narrow, plain, taken) private(ticket)
  do i = 1, 500
    !$acc atomic
    wide = wide + i
    !$acc atomic
    narrow = 3 + narrow
    !$acc atomic capture
    plain = plain + 1
    ticket = plain
    !$acc end atomic
    taken(ticket) = taken(ticket) + 1
  end do
  if (wide /= 125250 .or. narrow /= 1500 .or. plain /= 500 .or. any(taken /= 1)) error stop
  print '(a)', 'PASS'
end program
