program main
  use solids
  use dice, only: new_die
  implicit none
  type(square), target :: flat
  type(cube), target :: box
  class(shape), allocatable :: many(:)
  class(shape), pointer :: chosen
  type(slot) :: slots(3)
  integer :: table(5), i
  logical :: linked

  call tabulate(flat, table)
  if (any(table /= [1010, 1018, 1026, 1034, 0]) .or. flat%size /= 3) error stop 'same file'
  call tabulate(box, table)
  if (any(table /= -[2060, 2108, 2156, 2204, 0])) error stop 'another file'
  slots(3)%item => new_die()
  call tabulate(slots(3)%item, table)
  if (any(table /= -[2060, 2108, 2156, 2204, 0])) error stop 'a file with no directive'

  slots(1)%item => flat
  slots(2)%item => box
  box%size = 1
  !$acc enter data copyin(slots)
  do i = 1, 3
    !$acc enter data copyin(slots(i)%item)
  end do
  !$acc parallel loop present(slots)
  do i = 1, 3
    table(i) = slots(i)%item%area(1)
  end do
  if (any(table(:3) /= [9, 6, 54])) error stop 'components'
  call classify(slots, table)
  if (any(table(:3) /= [3, 10, 30])) error stop 'select type'

  allocate (many(4), source=box)
  many%size = [1, 2, 3, 4]
  !$acc kernels
  do i = 1, flat%cells(1)
    table(i) = many(i)%area(1)
  end do
  !$acc end kernels
  if (any(table(:4) /= [6, 24, 54, 96])) error stop 'an array'

  !$acc parallel loop
  do i = 1, many(1)%cells(2)
    table(i) = 0
    do while (table(i) < i)
      table(i) = table(i) + 2
    end do
  end do
  if (any(table(:4) /= [2, 2, 4, 96])) error stop 'a loop with branches'

  !$acc parallel loop private(chosen)
  do i = 1, 2
    chosen => flat
    if (i == 2) chosen => box
    table(i) = chosen%area(2)
  end do
  if (any(table(:2) /= [18, 12])) error stop 'a pointer that the device sets'

  !$acc serial present(slots) copyout(linked)
  nullify (slots(1)%item)
  slots(2)%item => null()
  linked = associated(slots(1)%item) .or. associated(slots(2)%item)
  !$acc end serial
  if (linked) error stop 'nullify'
  print *, 'PASS'
end program
