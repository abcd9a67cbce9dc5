! Where memory is shared, an assignment in a compute construct reallocates as it does outside one.
! devices: host multicore
program kernels_reallocate
  implicit none
  type holder
    real, allocatable :: v(:)
  end type
  integer, parameter :: n = 300
  real, allocatable :: a(:), b(:), c(:), g(:, :)
  real :: shifted(-2:n)
  type(holder) :: rows(40)
  character(8) :: labels(n)
  integer :: i, step
  b = [(real(i), i = 1, n)]
  shifted = 7
  allocate(g(20, 30), source=1.0)

  !$acc kernels
  a = 2*b
  a = a + b
  c = a(:n/2)
  do step = 1, 3
    a = a(2:) + 1
  end do
  g = transpose(g) + 1
  !$acc end kernels
  if (size(a) /= n - 3 .or. any(a /= 3*b(4:) + 3)) error stop 'a'
  if (size(c) /= n/2 .or. any(c /= 3*b(:n/2))) error stop 'c'
  if (any(shape(g) /= [30, 20]) .or. any(g /= 2)) error stop 'g'

  !$acc kernels
  c = c(:10)
  a = shifted
  b = 5
  !$acc end kernels
  if (size(c) /= 10 .or. c(10) /= 30 .or. size(b) /= n .or. any(b /= 5)) error stop 'shrunk'
  if (lbound(a, 1) /= -2 .or. ubound(a, 1) /= n .or. any(a /= 7)) error stop 'bounds'

  !$acc kernels
  c = [(real(size(c)), i = 1, n)]
  !$acc end kernels
  if (size(c) /= n .or. any(c /= 10)) error stop 'the old size'

  !$acc parallel num_gangs(4)
  c = b(:20)
  !$acc loop gang
  do i = 1, n
    a(i) = i
  end do
  !$acc end parallel
  if (size(c) /= 20 .or. a(n) /= n) error stop 'redundant'

  !$acc parallel loop
  do i = 1, size(rows)
    rows(i)%v = b(:i) + i
    write (labels(i), '(i0)') size(rows(i)%v)
  end do
  if (any(rows(33)%v /= 38) .or. labels(33) /= '33') error stop 'components'
  print '(a)', 'PASS'
end program
