! Which scalars a construct shares with the host, and which it gets a copy of.
module implicit_scalar_state
  integer :: declared = 1
  !$acc declare copyin(declared)
end module
program implicit_scalar_rules
  use implicit_scalar_state
  implicit none
  integer :: i, k, in_data, loose, temp, total, rows(3), pair(2)
  common /block/ pair, loose
  in_data = 1; loose = 1; temp = -1; total = 0; k = -1; i = -1
  !$acc data copy(in_data)
  !$acc serial
  in_data = 2; loose = 2; declared = 2
  call bump(loose)
  rows(1) = loose
  !$acc end serial
  !$acc end data
  !$acc update self(declared)
  if (in_data /= 2 .or. declared /= 2 .or. loose /= 1 .or. rows(1) /= 3) error stop 'FAIL serial'

  !$acc parallel copy(total)
  !$acc loop gang reduction(+:total)
  do i = 1, 3
    temp = 0
    !$acc loop vector reduction(+:temp)
    do k = 1, i
      temp = temp + k
    end do
    total = total + temp
  end do
  !$acc end parallel
  if (total /= 10 .or. temp /= -1 .or. i /= -1 .or. k /= -1) error stop 'FAIL parallel'

  !$acc kernels
  do k = 1, 3
    rows(k) = k
  end do
  temp = k
  !$acc end kernels
  if (temp /= 4 .or. k /= -1) error stop 'FAIL kernels'
  print *, 'PASS'
contains
  subroutine bump(x)
    !$acc routine seq
    integer :: x
    x = x + 1
  end subroutine
end program
