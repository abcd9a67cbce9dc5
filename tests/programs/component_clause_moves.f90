! A clause on x(k)%v does not fix what that text means: k may change, and x may become private.
program component_clause_moves
  implicit none
  type cell
    integer :: v(3)
  end type
  type(cell) :: x(3), one
  integer :: i, k, got(8)
  x = cell(0)
  k = 1
  !$acc data copy(x)
  !$acc data present(x(k)%v)
  do k = 1, 3
    !$acc parallel loop
    do i = 1, 3
      x(k)%v(i) = 10 * k + i
    end do
  end do
  !$acc end data
  k = 1
  !$acc serial present(x(k)%v)
  x(k)%v(1) = -1
  k = 3
  x(k)%v(1) = -3
  !$acc end serial
  !$acc end data
  if (any([x(1)%v, x(2)%v, x(3)%v] /= [-1, 12, 13, 21, 22, 23, -3, 32, 33])) error stop 'FAIL subscript'

  one = cell(7)
  !$acc parallel copy(one%v) copyout(got)
  !$acc loop gang vector private(one)
  do i = 1, 8
    one%v(2) = i
    got(i) = one%v(2)
  end do
  !$acc end parallel
  if (any(got /= [(i, i = 1, 8)]) .or. any(one%v /= 7)) error stop 'FAIL private'
  print *, 'PASS'
end program
