! Variables of every kind reach a construct with no clause, and keep their meaning.
module implicit_kinds_state
  implicit none
  type :: grid
    real, allocatable :: cells(:)
    integer :: count = 0
  end type
  integer, parameter :: weights(3) = [1, 10, 100]
  integer, allocatable :: shifted(:)
  integer :: scale = 2
contains
  subroutine dummies(n, explicit, shaped, text, extra, more, total)
    integer, intent(in) :: n
    integer :: explicit(0:n - 1), shaped(-1:), total
    character(*) :: text
    integer, optional :: extra, more(n)
    integer :: i
    total = 0
    !$acc parallel
    !$acc loop reduction(+:total)
    do i = 1, n
      explicit(i - 1) = weights(i) * scale
      shaped(i - 2) = lbound(shaped, 1) + len(text)
      if (text(i:i) == 'b') text(i:i) = 'B'
      if (present(extra)) total = total + extra
      if (present(more)) total = total + more(i)
    end do
    !$acc end parallel
    !$acc serial
    if (present(extra)) extra = -1
    !$acc end serial
  end subroutine
end module
program implicit_data_kinds
  use implicit_kinds_state
  implicit none
  type(grid) :: mesh
  integer :: a(3), b(6), total, five, i, k, seen(2), mapped, left, right
  integer, target :: pointee
  integer, pointer :: link
  integer, volatile :: flag
  complex :: z
  logical :: done
  character(3) :: word
  equivalence (left, right)

  word = 'abc'; b = 0; five = 5
  call dummies(3, a, b(::2), word, total=total)
  if (any(a /= [2, 20, 200]) .or. any(b /= [2, 0, 2, 0, 2, 0])) error stop 'FAIL arrays'
  if (word /= 'aBc' .or. total /= 0) error stop 'FAIL absent'
  call dummies(3, a, b, word, five, [1, 2, 3], total)
  if (total /= 21 .or. five /= 5) error stop 'FAIL present'

  ! Pointers and allocatables are aggregates; the other scalars are firstprivate.
  allocate (shifted(4:5))
  link => pointee
  pointee = 1; flag = 1; z = (1, 2); done = .false.; left = 1
  !$acc serial
  flag = flag + 1; z = z * z; done = .true.; left = left + 2; scale = 7
  link = flag + nint(aimag(z)) + left
  shifted(5) = scale
  !$acc end serial
  if (pointee /= 9 .or. shifted(5) /= 7) error stop 'FAIL aggregates'
  if (flag /= 1 .or. z /= (1, 2) .or. done .or. right /= 1 .or. scale /= 2) error stop 'FAIL scalars'

  ! Only the components have clauses, and a scalar is mapped under another name.
  allocate (mesh%cells(3))
  mapped = 0
  !$acc data copyout(mesh%cells) copy(mesh%count, mapped)
  associate (alias => mapped)
    !$acc serial
    mesh%count = 3
    alias = 4
    do i = 1, mesh%count
      mesh%cells(i) = i
    end do
    !$acc end serial
  end associate
  !$acc end data
  if (sum(mesh%cells) /= 6 .or. mesh%count /= 3 .or. mapped /= 4) error stop 'FAIL components'

  k = -1
  !$acc parallel num_gangs(1)
  do k = 1, 4
    seen(1) = k
  end do
  seen(2) = k
  !$acc end parallel
  if (any(seen /= [4, 5]) .or. k /= -1) error stop 'FAIL DO variable'
  print *, 'PASS'
end program
