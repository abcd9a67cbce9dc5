! Routines that are bound, only for the device, recursive, or have no directive.
module routine_kinds
  implicit none
  integer :: offset = 100
  !$acc declare copyin(offset)
contains
  integer function twice_on_device(x)
    !$acc routine seq nohost
    integer, value :: x
    twice_on_device = x + x
  end function
  integer function twice(x)
    !$acc routine seq bind(twice_on_device)
    integer, value :: x
    twice = 2 * x
  end function
  integer function square(x)
    !$acc routine seq nohost
    integer, value :: x
    square = x * x
  end function
  integer function shifted_square(x)
    !$acc routine seq nohost
    integer, value :: x
    shifted_square = square(x) + offset
  end function
  recursive integer function factorial(x) result(product)
    integer, value :: x
    product = 1
    if (x > 1) product = x * factorial(x - 1)
  end function
end module
program routine_bind_nohost
  use routine_kinds
  implicit none
  integer :: i, results(3)
  logical :: on_device
  !$acc parallel loop
  do i = 1, 3
    results(i) = twice(i) + shifted_square(i) + factorial(i)
  end do
  if (any(results /= [104, 110, 121])) error stop 'FAIL device'
  on_device = results(1) < 0
  !$acc parallel loop if(on_device)
  do i = 1, 3
    results(i) = twice(i) + factorial(i)
  end do
  if (any(results /= [3, 6, 12]) .or. twice(4) /= 8) error stop 'FAIL host'
  print *, 'PASS'
end program
