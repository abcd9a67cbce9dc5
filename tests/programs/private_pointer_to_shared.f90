! What a loop writes through a private pointer may be shared, so gangs must share out the loop and
! not each run all of it.
program private_pointer_to_shared
  implicit none
  type view
    integer, pointer :: p(:)
  end type
  integer, target :: total, a(40, 50)
  integer, pointer :: one, column(:)
  type(view) :: x
  integer :: i, j

  total = 0
  a = 0
  nullify(one, column, x%p)
  !$acc parallel num_gangs(3) copy(total)
  !$acc loop private(one)
  do j = 1, 50
    one => total
    !$acc atomic update
    one = one + 2
  end do
  !$acc end parallel
  if (total /= 100) error stop 'a loop'

  !$acc parallel loop num_gangs(3) private(column) copy(a)
  do j = 1, 50
    column => a(:, j)
    do i = 1, 40
      column(i) = column(i) + 1
    end do
  end do
  if (any(a /= 1)) error stop 'columns'

  !$acc parallel num_gangs(3) private(column) copy(a)
  column => a(:, 1)
  !$acc loop
  do i = 1, 40
    column(i) = column(i) + 1
  end do
  !$acc end parallel
  if (any(a(:, 1) /= 2)) error stop 'a gang''s pointer'

  !$acc parallel loop num_gangs(3) private(x) copy(a)
  do j = 2, 50
    x%p => a(:, j)
    x%p(1) = x%p(1) + 1
  end do
  if (any(a(1, :) /= 2)) error stop 'a component'
  print '(a)', 'PASS'
end program
