! What the host works out for `kernels` comes from the device's copy of a scalar, if it has one.
module settings
  implicit none
  logical :: is_on = .false.
end module

program main
  use settings
  implicit none
  integer :: a(100), steps, last, queued, i, step
  a = 0
  steps = 1
  last = 2
  !$acc data copy(a)
  call advance(a, steps)
  call advance(a, 2)
  !$acc enter data copyin(steps, last, is_on)
  !$acc serial present(steps, last, is_on)
  steps = 5
  last = 100
  is_on = .true.
  !$acc end serial
  call advance(a, steps)

  !$acc kernels
  if (is_on) then
    do i = 1, 100
      a(i) = a(i) + i
    end do
  end if
  !$acc end kernels

  ! Its buffer must have the size that the device sees.
  !$acc kernels
  a(2:last) = a(1:last - 1)
  !$acc end kernels

  queued = 0
  !$acc kernels async(1)
  queued = a(1) - 6
  !$acc end kernels
  !$acc kernels async(1)
  do step = 1, queued
    do i = 1, 100
      a(i) = 2 * a(i)
    end do
  end do
  !$acc end kernels
  !$acc wait(1)
  !$acc exit data delete(steps, last, is_on)
  !$acc end data
  if (steps /= 1 .or. last /= 2) error stop 'the host has its own values'
  if (any(a /= 8 * [9, (8 + i, i = 1, 99)])) error stop 'the device has its own values'
  print '(a)', 'PASS'
contains
  subroutine advance(a, steps)
    integer :: a(100), steps, step, i
    !$acc kernels async(2)
    do step = 1, steps
      do i = 1, 100
        a(i) = a(i) + 1
      end do
    end do
    !$acc end kernels
    !$acc wait(2)
  end subroutine
end program
