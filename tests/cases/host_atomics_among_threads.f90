! Atomics of every type and form are atomic among OpenMP threads when regions run on the host.
! flags: -fopenmp
module tallies
  implicit none
  integer, parameter :: threads = 4, trips = 100000, total = threads * trips
  integer(2) :: short = 0
  integer :: bins(0:3) = 0, ticket = 0, orphans = 0
  integer(8) :: long = 0, halves = 0
  real :: single = 0
  real(8) :: double = 0
  complex :: pair = 0
  complex(8) :: wide = 0, written = 0
  logical :: parity = .false.
  integer(1) :: taken(total) = 0
  integer, pointer :: pointee
contains
  subroutine count_orphan
    !$acc atomic
    orphans = orphans + 1
  end subroutine

  ! With `self` a program that has device code runs the host's version.
  subroutine tally(torn)
    logical :: torn
    integer :: i, mine
    integer(8) :: seen
    complex(8) :: both
    !$acc parallel loop self copy(short, long, halves, single, double, pair, wide, written) &
    !$acc copy(parity, ticket) private(mine, seen, both) reduction(.or.:torn)
    do i = 1, trips
      !$acc atomic update
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
      !$acc atomic
      short = ieor(short, int(mod(i, 1000), 2))
      !$acc atomic
      long = long + 2_8**33
      !$acc atomic
      single = single + 1
      !$acc atomic
      double = 0.5d0 + double
      !$acc atomic
      pair = pair + (1, -1)
      !$acc atomic
      wide = wide - (1, 2)
      !$acc atomic
      parity = parity .neqv. .true.
      !$acc atomic
      pointee = pointee - 1
      !$acc atomic capture
      ticket = ticket + 1
      mine = ticket
      !$acc end atomic
      taken(mine) = 1
      !$acc atomic write
      written = cmplx(i, -i, 8)
      !$acc atomic read
      both = written
      !$acc atomic capture
      seen = halves
      halves = i * (2_8**32 + 1)
      !$acc end atomic
      torn = torn .or. both%re /= -both%im .or. mod(seen, 2_8**32 + 1) /= 0
    end do
    do i = 1, trips
      call count_orphan
    end do
  end subroutine
end module

program main
  use tallies
  implicit none
  logical :: torn = .false.
  allocate (pointee, source=0)
  !$omp parallel num_threads(threads) reduction(.or.:torn)
  !$omp barrier
  call tally(torn)
  !$omp end parallel
  if (any(bins /= total / 4) .or. short /= 0 .or. long /= total * 2_8**33) error stop 'integers'
  if (single /= total .or. double /= total / 2) error stop 'reals'
  if (pair /= cmplx(total, -total) .or. wide /= cmplx(-total, -2 * total, 8)) error stop 'complex'
  if (parity .or. pointee /= -total .or. orphans /= total) error stop 'logical, pointer or orphan'
  if (ticket /= total .or. any(taken /= 1)) error stop 'capture'
  if (torn) error stop 'read or write'
  print '(a)', 'PASS'
end program
