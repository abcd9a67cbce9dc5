! Private storage in a construct that runs millions of times must not pile up on the stack, and
! regions with branches must work inside loops and conditions.
program constructs_in_long_loops
  use openacc
  implicit none
  integer :: steps, step, i, k, window(64), total
  total = 0
  ! An emulated launch takes as long as thousands of these regions do on the host.
  steps = merge(2000000, 2000, acc_get_device_type() == acc_device_host)
  ! So does a team of more threads than there are cores, which the tests force on small regions.
  if (acc_on_device(acc_device_multicore)) steps = 200
  do step = 1, steps
    if (step < 0) exit
    if (mod(step, 2) == 0) then
      !$acc parallel loop private(window) reduction(+:total)
      do i = 1, 2
        window(i) = abs(twice(i + 0))
        k = 0
        do while (k < i)
          k = k + 1
        end do
        total = total + window(i) + k
      end do
    end if
  end do
  if (total /= 9 * steps / 2) error stop 'FAIL'
  !$acc data copy(total)
  !$acc serial
  total = 0
  !$acc end serial
  !$acc end data
  !$acc data copy(total)
  if (total /= 0) error stop 'FAIL stop'
  print *, 'PASS'
  stop
  !$acc end data
contains
  integer function twice(x)
    !$acc routine seq
    integer, intent(in) :: x
    twice = 2*x
  end function
end program
