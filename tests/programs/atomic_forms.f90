! Every atomic form, with conversions, on pointers and allocatables.
program atomic_forms
  implicit none
  integer :: n, before, after
  integer, allocatable :: counter
  real(8), target :: x
  real(8), pointer :: p
  real :: seen
  logical :: flag
  n = 7; x = 2; p => x; flag = .false.
  allocate(counter, source=1)
  !$acc serial copy(n, before, after, counter, p, seen, flag)
  !$acc atomic read
  seen = n
  !$acc atomic write
  n = 2.9
  !$acc atomic capture
  before = counter
  counter = 10 - counter
  !$acc end atomic
  !$acc atomic capture
  p = max(p, 3d0, 5.5d0)
  after = p
  !$acc end atomic
  !$acc atomic update
  flag = flag .neqv. n > 1
  !$acc end serial
  if (seen /= 7 .or. n /= 2 .or. before /= 1 .or. counter /= 9) error stop 'FAIL integers'
  if (x /= 5.5d0 .or. after /= 5 .or. .not. flag) error stop 'FAIL others'
  print *, 'PASS'
end program
