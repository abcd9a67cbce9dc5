! Constructs on a queue that a variable names have their own copies, and sums of mixed precision in
! `kernels` are whole.
program main
  implicit none
  integer :: a(100), step(2), queue, i
  real(8) :: terms(100)
  real :: total
  a = 0
  !$acc data copy(a)
  do queue = 1, 10
    step = queue
    !$acc parallel async(queue) wait(queue - 1) firstprivate(step)
    step(1) = step(1) + step(2)
    !$acc loop
    do i = 1, 100
      a(i) = a(i) + step(1)
    end do
    !$acc end parallel
  end do
  !$acc wait
  !$acc end data
  if (any(a /= 110)) error stop 'firstprivate'

  terms = 0.5
  total = 1
  !$acc kernels
  do i = 1, 100
    total = total + terms(i)
  end do
  !$acc end kernels
  if (total /= 51) error stop 'sum'
  print '(a)', 'PASS'
end program
