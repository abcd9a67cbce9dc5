! Strings and records with allocatable components can be private, beside plain ones that are too
! large for the stack. Components and logical arrays can be reduced.
module stock
  implicit none
  type :: bag
    integer :: count = 7
    integer, allocatable :: items(:)
  end type
  type :: sums
    integer :: total, each(3), work(2)
    real :: most
  end type
  type(bag) :: common_bag
  character(5) :: label = 'stock'
contains
  subroutine strings(word, n, spare, note)
    character(*), intent(in) :: word
    integer, intent(in) :: n
    integer, optional :: spare(n)
    character(*), optional :: note
    character(n) :: automatic
    character(:), allocatable :: deferred
    character(4) :: fixed
    integer :: a(4), i, length
    fixed = 'abcd'; deferred = 'wxyz'; automatic = 'auto'
    !$acc serial loop firstprivate(fixed, label) private(automatic) copyout(a)
    do i = 1, 4
      fixed(i:i) = '#'
      automatic = fixed
      a(i) = index(automatic, '#', back=.true.) + len(automatic) + index(label, 'k')
    end do
    if (any(a /= [12, 13, 14, 15]) .or. fixed /= 'abcd' .or. automatic /= 'auto') error stop 'strings'
    !$acc parallel firstprivate(word) copyout(a)
    !$acc loop gang private(deferred)
    do i = 1, 4
      deferred(:) = word
      a(i) = iachar(deferred(i:i))
    end do
    !$acc end parallel
    if (any(a /= iachar(['h', 'e', 'l', 'l'])) .or. deferred /= 'wxyz') error stop 'deferred length'

    !$acc serial copyin(word) copyout(length, automatic)
    length = len_trim(word)
    automatic = word
    !$acc end serial
    if (length /= 5 .or. automatic /= 'hello') error stop 'copyin'
    !$acc enter data copyin(automatic)
    automatic = 'update'
    !$acc update device(automatic)
    !$acc serial present(automatic)
    automatic(1:1) = 'U'
    !$acc end serial
    !$acc exit data copyout(automatic)
    if (automatic /= 'Update') error stop 'enter data'

    !$acc parallel loop private(spare)
    do i = 1, 4
      a(i) = 0
      if (present(spare)) then
        spare = i
        a(i) = sum(spare)
      end if
    end do
    if (sum(a) /= merge(60, 0, present(spare))) error stop 'an optional array'
    !$acc parallel loop firstprivate(note)
    do i = 1, 4
      a(i) = 0
      if (present(note)) a(i) = len(note) + len_trim(note)
    end do
    if (sum(a) /= merge(20, 0, present(note))) error stop 'an optional string'
  end subroutine

  subroutine large_and_logical
    type(sums), save :: large(400000)
    logical :: seen(2, 2)
    integer :: i
    seen = .false.
    !$acc serial loop private(large) reduction(.or.:seen)
    do i = 1, 2
      large(size(large) - i)%total = i
      !$acc cache(large(i)%each)
      seen(i, 2) = seen(i, 2) .or. large(size(large) - i)%total == 2
    end do
    if (count(seen) /= 1 .or. .not. seen(2, 2)) error stop 'a logical array'
  end subroutine
end module

module flag_arrays
  type flags
    integer :: k = 0
    logical :: f(3) = .true.
  end type
  logical :: seen(2, 2) = .false.
end module

program private_strings_and_records
  use flag_arrays, only: flags
  use stock
  implicit none
  type(bag) :: empty, full
  type(sums) :: s, many(2)
  integer :: a(6), spare(6), i, j
  call strings('hello ', 6)
  call large_and_logical
  call strings('hello', 6, spare, 'ab ')

  !$acc parallel loop private(empty)
  do i = 1, 6
    allocate (empty%items(i))
    empty%items = i
    a(i) = sum(empty%items) + empty%count
    deallocate (empty%items)
  end do
  if (any(a /= [(i * i + 7, i = 1, 6)]) .or. allocated(empty%items)) error stop 'a private record'
  full = bag(1, [10, 20, 30])
  full%count = 0
  !$acc enter data copyin(full)
  full%count = 1
  !$acc parallel loop gang firstprivate(full) private(common_bag) async
  do i = 1, 6
    full%items(1) = i
    common_bag%count = full%count
    a(i) = sum(full%items) + common_bag%count
  end do
  !$acc wait
  if (any(a /= [(i + 51, i = 1, 6)]) .or. full%items(1) /= 10) error stop 'a firstprivate record'
  if (common_bag%count /= 7) error stop 'a record of a module'
  !$acc parallel loop private(full)
  do i = 1, 6
    full%items(:) = i
    a(i) = sum(full%items)
  end do
  if (any(a /= [(3 * i, i = 1, 6)]) .or. full%items(1) /= 10) error stop 'an allocated component'

  !$acc exit data delete(full)

  s = sums(1, 0, 9, 0.0); many = s
  !$acc parallel loop reduction(+:s%total, s%each) reduction(max:many(2)%most)
  do i = 1, 100
    s%total = s%total + i
    s % each(mod(i, 3) + 1) = s%each(mod(i, 3) + 1) + 1
    many(2)%most = max(many(2)%most, real(i))
  end do
  if (s%total /= 5051 .or. any(s%each /= [33, 34, 33]) .or. many(2)%most /= 100) error stop 'reduction'
  !$acc parallel copy(s%total, s%work)
  !$acc loop gang reduction(+:s%total) private(s%work)
  do i = 1, 10
    s%work = i
    !$acc loop vector reduction(+:s%total)
    do j = 1, 2
      s%total = s%total + s%work(j)
    end do
  end do
  !$acc end parallel
  if (s%total /= 5161 .or. any(s%work /= 9)) error stop 'a component in nested clauses'
  call more_kinds(flags(3))
  print '(a)', 'PASS'
contains
  subroutine more_kinds(given)
    use flag_arrays, only: marks => seen
    class(flags) :: given
    type(flags) :: own
    character(:), allocatable :: words(:)
    integer :: codes(8)
    allocate (character(3) :: words(2))
    !$acc parallel loop private(words) firstprivate(given) reduction(.or.:marks) reduction(.and.:own%f)
    do i = 1, 8
      words(2) = achar(64 + i)
      codes(i) = iachar(words(2)(1:1)) + len(words) + max(given%k, 0)
      marks(2, 1) = marks(2, 1) .or. i == 7
      own%f(3) = own%f(3) .and. i /= 2
    end do
    if (any(codes /= [(70 + i, i = 1, 8)])) error stop 'an array of strings, and a class'
    if (count(marks) /= 1 .or. any(own%f .neqv. [.true., .true., .false.])) error stop 'logical arrays'
  end subroutine
end program
