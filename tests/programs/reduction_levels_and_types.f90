! Reductions on each level and across them, with every kind of variable.
program reduction_levels_and_types
  implicit none
  integer, parameter :: n = 70
  integer :: i, j, k, total, inner, table(4), by_row(n), workers
  integer, allocatable :: grown(:)
  integer(1) :: small
  integer(2) :: bits
  integer(8) :: wide
  real :: least
  real(8) :: most
  complex :: turn
  complex(8) :: z
  logical :: odd, every

  small = 0; bits = -1; wide = 1; least = 5; most = -9; turn = (1, 0); z = (1, 1)
  odd = .false.; every = .true.
  !$acc parallel loop gang worker vector num_gangs(3) reduction(+:small, z) reduction(iand:bits) &
  !$acc reduction(*:wide, turn) reduction(min:least) reduction(max:most) reduction(.neqv.:odd) &
  !$acc reduction(.and.:every)
  do i = 1, 1001
    if (i <= 100) small = small + 1_1
    z = z + cmplx(i, -1, 8)
    if (i == 500) bits = iand(bits, 255_2)
    if (mod(i, 25) == 0) wide = wide * 2
    turn = turn * (0, 1)
    least = min(least, real(abs(i - 700)) + 0.5)
    most = max(most, -real(i, 8))
    odd = odd .neqv. .true.
    every = every .and. i > 0
  end do
  if (small /= 100 .or. bits /= 255 .or. wide /= 2_8**40) error stop 'FAIL integers'
  if (z /= cmplx(501502, -1000, 8) .or. turn /= (0, 1)) error stop 'FAIL complex'
  if (least /= 0.5 .or. most /= -1 .or. .not. (odd .and. every)) error stop 'FAIL others'

  do workers = 1, 40, 13
    total = 1
    !$acc parallel loop gang num_gangs(2) num_workers(workers) reduction(+:total) copyout(by_row)
    do k = 1, 5
      inner = k
      !$acc loop worker reduction(+:inner)
      do j = 1, 9
        inner = inner + 1
        !$acc loop vector reduction(+:inner)
        do i = 1, n
          inner = inner + j
        end do
      end do
      by_row(k) = inner
      total = total + inner
    end do
    if (any(by_row(:5) /= [(k + 9 + 45 * n, k = 1, 5)]) .or. total /= 61 + 225 * n) error stop 'FAIL nest'
  end do

  ! Only the construct has the clause.
  total = 0
  table = 1
  !$acc parallel reduction(+:total, table) num_gangs(4) vector_length(512)
  !$acc loop gang
  do j = 1, 6
    !$acc loop vector
    do i = 1, 600
      call count_one(total, table(mod(i, 4) + 1))
    end do
  end do
  !$acc end parallel
  if (total /= 3600 .or. any(table /= 901)) error stop 'FAIL implied'

  grown = [(0, i = 1, n)]
  !$acc parallel loop gang worker num_gangs(2) num_workers(4) reduction(max:grown)
  do j = 1, 20
    !$acc loop vector
    do i = 1, n
      grown(i) = max(grown(i), i * j)
    end do
  end do
  if (any(grown /= [(20 * i, i = 1, n)])) error stop 'FAIL allocatable'
  print *, 'PASS'
contains
  subroutine count_one(a, b)
    !$acc routine seq
    integer, intent(inout) :: a, b
    a = a + 1
    b = b + 1
  end subroutine
end program
