! What each data clause moves, and when: by the reference counts, and whatever the clauses' order.
program clauses
  use openacc
  implicit none
  integer, parameter :: n = 100, table(3) = [1, 2, 3]
  integer :: a(n), b(n), i, total
  integer, allocatable :: none(:), empty(:)
  logical :: seen(2)
  character(5) :: word

  call check(acc_get_device_type() /= acc_device_host, 'runs on a device')

  a = 1; b = 2
  !$acc parallel loop copyin(a) copyout(b)
  do i = 1, n
    b(i) = a(i) + 5
    a(i) = 9
  end do
  call check(all(a == 1) .and. all(b == 6), 'copyin and copyout')

  !$acc enter data copyin(a)
  !$acc enter data copyin(a)
  !$acc parallel loop copy(a)
  do i = 1, n
    a(i) = 3
  end do
  call check(all(a == 1), 'present data is not copied back')
  !$acc exit data copyout(a)
  call check(all(a == 1) .and. acc_is_present(a), 'the dynamic count')
  !$acc data present(a)
  !$acc exit data copyout(a) finalize
  call check(all(a == 1) .and. acc_is_present(a), 'the structured count')
  !$acc update self(a(2:3))
  !$acc end data
  call check(all(a(1:4) == [1, 3, 3, 1]) .and. .not. acc_is_present(a), 'update of a section')
  !$acc exit data delete(a)
  !$acc update self(a) if_present

  a = 1
  !$acc parallel loop copyout(a) copyin(a)
  do i = 1, n
    a(i) = a(i) + 1
  end do
  call check(all(a == 2), 'one variable in two clauses')
  call add(a(1:60), a(1:n))
  call check(all(a(1:60) == 4) .and. all(a(61:) == 2), 'arguments that overlap')

  !$acc parallel loop copyout(zero: b)
  do i = 2, n
    b(i) = b(i) + 1
  end do
  call check(b(1) == 0 .and. all(b(2:) == 1), 'zero')

  a = 1
  !$acc enter data copyin(a(11:20))
  !$acc parallel loop
  do i = 11, 20
    a(i) = 7
  end do
  call check(all(a == 1), 'an implicit copy finds the section')
  !$acc exit data copyout(a(11:20))
  call check(sum(a) == n + 60, 'and works on it')

  a = 1
  !$acc data copyin(a) if(.false.)
  !$acc parallel loop
  do i = 1, n
    a(i) = 2
  end do
  !$acc end data
  call check(all(a == 2), 'a data region that does not run')

  !$acc data no_create(a)
  call check(.not. acc_is_present(a), 'no_create')
  !$acc end data

  allocate(empty(0))
  total = 4
  !$acc serial copy(none, empty, a(5:total)) copyout(seen)
  seen = [allocated(none), allocated(empty)]
  !$acc end serial
  call check(all(seen .eqv. [.false., .true.]), 'unallocated and empty arrays')

  call optionals(total)
  call check(total == 0, 'absent arguments')
  empty = [1, 2, 3]
  call optionals(total, a, empty, 5, b, 'abc')
  call check(total == 2 + 2 + 5 + 1 + 3, 'present arguments')

  call read_only(table, total)
  call check(total == 6, 'a constant is not copied back')

  do total = 1, 2
    call leak(total)
  end do

  word = 'hello'
  call capitalize(word)
  call check(word == 'Hello', 'a character of assumed length')
  print *, 'PASS'
contains
  subroutine add(part, whole)
    integer, target :: part(:), whole(:)
    !$acc parallel loop copyin(part) copy(whole)
    do i = 1, size(part)
      whole(i) = whole(i) + part(i)
    end do
  end subroutine

  subroutine optionals(found, shaped, dynamic, scalar, explicit, text)
    integer, intent(out) :: found
    integer, optional :: shaped(:), scalar, explicit(n)
    integer, allocatable, optional :: dynamic(:)
    character(*), optional :: text
    found = 0
    !$acc data copyin(shaped(2:), dynamic(2:), scalar, explicit(2:))
    !$acc serial copy(found)
    if (present(shaped)) found = found + shaped(2)
    if (present(dynamic)) found = found + dynamic(2)
    if (present(scalar)) found = found + scalar
    if (present(explicit)) found = found + explicit(2)
    if (present(text)) found = found + len(text)
    !$acc end serial
    !$acc end data
  end subroutine

  subroutine read_only(values, found)
    integer :: values(3), found
    found = 0
    !$acc parallel loop reduction(+:found)
    do i = 1, 3
      found = found + values(i)
    end do
  end subroutine

  subroutine leak(value)
    integer :: value, local(4), found(2)
    integer, allocatable :: dynamic(:)
    local = value
    dynamic = local
    !$acc enter data copyin(local(1:2), local(4:4))
    call acc_copyin(dynamic)
    !$acc serial present(local(4:4), dynamic) copyout(found)
    found = [local(4), dynamic(4)]
    !$acc end serial
    call check(all(found == value), 'a copy ends with its variable')
  end subroutine

  subroutine capitalize(text)
    character(*) :: text
    !$acc serial
    text(1:1) = 'H'
    !$acc end serial
  end subroutine

  include 'check.inc'
end program
