! Atomic sums and reductions of real(4) keep subnormal terms, totals and remainders.
program main
  implicit none
  real, parameter :: least = tiny(1.0)*epsilon(1.0)
  real :: sums(4), total, seen(64)
  integer :: i
  sums = [0.0, 3*least, tiny(1.0) + 60*least, 0.5]
  total = 0
  !$acc parallel loop copy(sums) copyout(seen) reduction(+:total)
  do i = 1, 64
    !$acc atomic capture
    sums(1) = sums(1) + least
    seen(i) = sums(1)
    !$acc end atomic
    !$acc atomic
    sums(2) = sums(2) + 0*i
    !$acc atomic
    sums(3) = sums(3) - least
    !$acc atomic
    sums(4) = sums(4) + i
    total = total + least
  end do
  if (any(sums /= [64*least, 3*least, tiny(1.0) - 4*least, 2080.5])) error stop 1
  if (total /= 64*least .or. sum(seen) /= 2080*least) error stop 2
  print *, 'PASS'
end program
