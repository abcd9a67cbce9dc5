! Clauses may name variables that are absent, unallocated or disassociated.
program private_absent_unallocated
  implicit none
  integer :: i, got(4), total(2), one
  integer, allocatable :: scratch(:), never(:)
  integer, target :: table(3, 4)
  integer, pointer :: column(:) => null()
  table = reshape([(i, i = 1, 12)], [3, 4])
  !$acc parallel loop private(column) firstprivate(never) copyin(table) copyout(got)
  do i = 1, 4
    column => table(:, i)
    got(i) = merge(-1, column(3), allocated(never))
  end do
  if (any(got /= [3, 6, 9, 12]) .or. associated(column) .or. allocated(scratch)) error stop 'FAIL pointer'

  call add(got(1))
  if (got(1) /= 0) error stop 'FAIL absent'
  total = 10; one = 1
  call add(got(1), one, table(:, 1), total)
  if (got(1) /= 8 .or. one /= 1 .or. table(1, 1) /= 1 .or. any(total /= 11)) error stop 'FAIL present'
  print *, 'PASS'
contains
  subroutine add(answer, scalar, list, sums)
    integer :: answer
    integer, optional :: scalar, list(:), sums(:)
    answer = 0
    !$acc serial firstprivate(list) reduction(+:sums) copy(answer)
    if (present(scalar)) then
      scalar = scalar + 1
      answer = scalar + sum(list)
      list = 0
      sums = sums + 1
    end if
    !$acc end serial
    !$acc data copyin(list(1:2))
    !$acc end data
  end subroutine
end program
