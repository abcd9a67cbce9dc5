! An assignment in a compute construct gives an allocatable of the host the shape that it needs.
! devices: host emu
module declared
  real, allocatable :: kept(:)
  !$acc declare create(kept)
end module

program reallocate
  use declared
  implicit none
  type holder
    real, allocatable :: v(:), w(:)
  end type
  real, allocatable :: a(:), b(:), c(:), d(:), e(:), g(:, :), h(:, :), s
  character(3), allocatable :: words(:)
  real :: shifted(-2:9)
  type(holder) :: x
  integer :: i, n
  logical :: never
  b = [(real(i), i = 1, 40)]
  x%w = b(:7)
  shifted = 7
  allocate(g(4, 5), source=1.0)
  n = 20
  never = .false.

  !$acc kernels copyout(c)
  a = 2*b
  a = a + b
  do i = 1, 2
    c = a(:n) + i
  end do
  if (never) then
    d = b
  else
    e = shifted
  end if
  h = transpose(g) + 1
  x%v = x%w
  s = 3
  !$acc end kernels
  if (size(a) /= 40 .or. any(a /= 3*b)) error stop 'unallocated'
  if (size(c) /= n .or. any(c /= 3*b(:n) + 2)) error stop 'in a loop'
  if (allocated(d) .or. lbound(e, 1) /= -2 .or. any(e /= shifted)) error stop 'conditions'
  if (any(shape(h) /= [5, 4]) .or. any(h /= 2)) error stop 'transpose'
  if (size(x%v) /= 7 .or. any(x%v /= b(:7)) .or. s /= 3) error stop 'a component and a scalar'

  !$acc data copy(n, b)
  !$acc serial
  n = 5
  b = b + 1
  !$acc end serial
  !$acc kernels async
  a = b(:n)
  kept = b(:n + 1)
  !$acc end kernels
  !$acc serial wait
  words = ['abc', 'def']
  !$acc end serial
  !$acc end data
  !$acc update self(kept)
  if (size(a) /= 5 .or. any(a /= b(:5))) error stop 'a size that the device has'
  if (size(kept) /= 6 .or. any(kept /= b(:6))) error stop 'declared'
  if (size(words) /= 2 .or. words(2) /= 'def') error stop 'strings'
  print '(a)', 'PASS'
end program
