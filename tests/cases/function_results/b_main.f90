! An array that a function computes on the device reaches both copies of the variable it is assigned to.
program function_results
  use ramps
  implicit none
  real, target :: held(8)
  real :: plain(8), columns(8, 2)
  real, allocatable :: dynamic(:)
  allocate(dynamic(8))
  columns = 0
  !$acc data create(held, plain, dynamic) copyin(columns)
  held = ramp(8)
  call expect(held, 'a target')
  plain = ramp(8)
  call expect(plain, 'a plain array')
  dynamic = filled()
  call expect(dynamic, 'an allocatable, from a subroutine that the function calls')
  columns(:, 2) = passed_on()
  call expect(columns(:, 2), 'a section, from another function')
  columns(:, 1) = in_place()
  call expect(columns(:, 1), 'a function that takes its result for present')
  !$acc end data
  plain = filled()
  if (any(plain /= 4.5)) error stop 'an array that is not present'
  print *, 'PASS'
contains
  subroutine expect(a, what)
    real :: a(8), total
    character(*) :: what
    !$acc serial present(a) copyout(total)
    total = sum(a)
    !$acc end serial
    if (total /= 36 .or. sum(a) /= 36) error stop what
  end subroutine
end program
