! The copy of a reduction variable starts from the operator's identity, and is combined at the end.
program reduction_starts_from_identity
  use ieee_arithmetic
  implicit none
  integer :: i, s, least, mask, seen(3)
  integer, allocatable :: grid(:,:)
  real(8) :: top, floor
  complex :: turn
  logical :: same
  s = 10; least = 4; mask = 6
  !$acc serial reduction(+:s) reduction(min:least) reduction(iand:mask) copyout(seen)
  seen = [s, least, mask]
  s = 5; least = 9; mask = 3
  !$acc end serial
  if (any(seen /= [0, huge(0), -1]) .or. s /= 15 .or. least /= 4 .or. mask /= 2) error stop 'FAIL scalars'

  allocate(grid(0:3, -1:1), source=2)
  turn = (0, 2); same = .false.
  top = -huge(top); floor = ieee_value(floor, ieee_negative_inf)
  !$acc parallel loop reduction(*:grid(1:2, 0:1), turn) reduction(.eqv.:same) reduction(max:top, floor)
  do i = 1, 3
    grid(1:2, 0:1) = grid(1:2, 0:1)*i
    turn = turn*(0, 1)
    same = same .eqv. i /= 2
    top = max(top, -1d300*i)
  end do
  if (sum(grid) /= 4*12 + 8*2 .or. grid(2, 1) /= 12) error stop 'FAIL section'
  if (turn /= (2, 0) .or. .not. same .or. top /= -1d300 .or. floor >= -huge(floor)) error stop 'FAIL kinds'
  print *, 'PASS'
end program
