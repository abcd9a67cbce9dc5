! Declared variables are on the device for as long as they exist, however they are allocated.
module fields
  implicit none
  integer :: factor = 3, weights(3) = [1, 2, 3], linked(3)
  integer, allocatable :: old(:), new(:), spare(:)
  integer, pointer :: owner(:), alias(:)
  !$acc declare create(factor, old, new, spare, owner, alias) copyin(weights) link(linked)
contains
  integer function weighted(i)
    !$acc routine seq
    integer, value :: i
    weighted = factor * weights(i) * old(i)
  end function

  integer function through_link(i)
    !$acc routine seq
    integer, value :: i
    through_link = linked(i) + alias(i)
  end function
end module

program declared
  use fields
  use openacc
  implicit none
  integer :: results(3), i
  integer, target :: plain(3)

  call check(acc_is_present(weights) .and. .not. acc_is_present(linked), 'static variables')
  allocate(old(3))
  old = 1
  !$acc update device(old)
  factor = 100
  call weigh()
  call check(all(results == [3, 6, 9]), 'the device keeps its own values')

  old = [2, 2, 2, 2]
  !$acc update device(old, factor)
  call weigh()
  call check(all(results == [200, 400, 600]), 'an assignment reallocates')

  new = [5, 5, 5]
  !$acc update device(new)
  new = 0
  call move_alloc(old, spare)
  call move_alloc(new, old)
  call move_alloc(spare, new)
  call weigh()
  call check(all(results == [500, 1000, 1500]), 'move_alloc moves the copy')
  deallocate(old, new)

  allocate(owner(3))
  call check(acc_is_present(owner), 'an allocated pointer')
  deallocate(owner)
  alias => plain
  call check(.not. acc_is_present(plain), 'an associated pointer')
  plain = 1
  linked = [10, 20, 30]
  !$acc parallel loop copyin(linked, plain) copyout(results)
  do i = 1, 3
    results(i) = through_link(i)
  end do
  call check(all(results == [11, 21, 31]), 'link')

  call locals(3)
  call locals(5)
  print *, 'PASS'
contains
  subroutine weigh()
    !$acc parallel loop copyout(results)
    do i = 1, 3
      results(i) = weighted(i)
    end do
  end subroutine

  subroutine locals(n)
    integer :: n, scratch(n), j
    integer, allocatable :: work(:)
    !$acc declare create(work) device_resident(scratch)
    allocate(work(n), source=0)
    !$acc parallel loop
    do j = 1, n
      scratch(j) = j
    end do
    !$acc parallel loop
    do j = 1, n
      work(j) = scratch(n + 1 - j)
    end do
    call check(all(work == 0), 'a local allocatable is present')
    !$acc update self(work)
    call check(work(1) == n, 'and so is a resident array')
  end subroutine

  include 'check.inc'
end program
