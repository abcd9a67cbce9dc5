! Components are attached to their records, and neither side ever gets the other's addresses.
program records
  use openacc
  implicit none
  type leaf
    integer :: scale = 2
    integer, allocatable :: values(:)
    integer, pointer :: view(:) => null()
  end type
  type tree
    type(leaf), allocatable :: leaves(:)
  end type
  type(leaf) :: x
  type(tree) :: t
  integer, target :: first(4), second(4)
  integer :: i, j

  x%values = [1, 2, 3]
  !$acc data copy(x%values, x)
  call double(x)
  x%scale = 3
  !$acc update device(x)
  call double(x)
  !$acc update self(x)
  call check(all(x%values == [1, 2, 3]), 'the host keeps its own pointer')
  !$acc end data
  call check(all(x%values == [6, 12, 18]), 'a component before its record')

  !$acc enter data copyin(x%values)
  call increase(x)
  !$acc exit data copyout(x%values)
  call increase(x)
  call check(all(x%values == [12, 18, 24]), 'a record that no clause names')

  first = 1; second = 2
  x%view => first
  !$acc enter data copyin(first, second, x) attach(x%view)
  call fill(x, 5)
  !$acc exit data detach(x%view)
  x%view => second
  call acc_attach(x%view)
  call fill(x, 6)
  call acc_detach(x%view)
  x%view => first
  !$acc exit data copyout(first, second, x)
  call check(all(first == 5) .and. all(second == 6), 'attach and detach')
  call check(associated(x%view, first), 'a detached pointer is not copied back')

  allocate(t%leaves(20))
  do i = 1, 20
    t%leaves(i)%values = [(j, j = 1, i)]
  end do
  !$acc enter data copyin(t, t%leaves)
  do i = 1, 20
    !$acc enter data copyin(t%leaves(i)%values)
  end do
  !$acc parallel loop present(t)
  do i = 1, 20
    t%leaves(i)%scale = sum(t%leaves(i)%values)
    t%leaves(i)%values(i) = 0
  end do
  !$acc update self(t%leaves)
  do i = 1, 20
    !$acc exit data copyout(t%leaves(i)%values)
    call check(t%leaves(i)%scale == i * (i + 1) / 2 .and. t%leaves(i)%values(i) == 0, 'two levels')
  end do
  !$acc exit data delete(t%leaves, t)
  print *, 'PASS'
contains
  subroutine double(item)
    type(leaf) :: item
    !$acc parallel loop present(item)
    do i = 1, 3
      item%values(i) = item%values(i) * item%scale
    end do
  end subroutine

  subroutine increase(item)
    class(leaf) :: item
    !$acc kernels
    item%values(:) = item%values + item%scale + 1
    item%values(:) = item%values - 1
    !$acc end kernels
  end subroutine

  subroutine fill(item, value)
    type(leaf) :: item
    integer :: value
    !$acc parallel loop present(item)
    do i = 1, 4
      item%view(i) = value
    end do
  end subroutine

  include 'check.inc'
end program
