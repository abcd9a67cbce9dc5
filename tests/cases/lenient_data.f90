! A branch out of `data` runs its exit actions; a BLOCK ends its `declare`; a section may have a
! stride; a common block may be in any clause; and a procedure with ENTRY may have directives.
program lenient_data
  use openacc
  implicit none
  integer :: a(8), b(4, 6), i, way, z, step, ocean(4), salt(4)
  common /sea/ ocean, salt
  logical :: apart
  apart = acc_get_device_type() /= acc_device_host

  do way = 1, 5
    call leave(a, b, way)
    if (any(a /= way) .or. any(b /= -way)) error stop 'no copy back'
    if (apart .and. (acc_is_present(a) .or. acc_is_present(b))) error stop 'still present'
  end do

  do way = 1, 3
    if (way == 2) cycle
    scratch: block
      integer :: work(8)
      integer, allocatable :: more(:)
      !$acc declare create(work, more)
      if (way > 0) allocate (more(8))
      !$acc parallel loop present(work, more)
      do i = 1, 8
        work(i) = i
        more(i) = way
      end do
      !$acc kernels present(work, more)
      a = work * more
      !$acc end kernels
      if (way == 3) exit scratch
      if (sum(a) /= 36) error stop 'declare in a block'
    end block scratch
  end do
  if (sum(a) /= 108) error stop 'declare in a block that is left'

  a = 0; b = 0; step = -3
  !$acc data copyin(a, b)
  a = 1; b = 1
  !$acc update device(a(::2), b(1:4:3, 2::2)) async(1)
  !$acc kernels async(1)
  a = a + 10
  b = b + 10
  !$acc end kernels
  !$acc update self(a(8:1:step), b) wait(1)
  !$acc end data
  if (apart .and. any(a /= [1, 10, 1, 1, 11, 1, 1, 10])) error stop 'a stride in update'
  if (apart .and. (count(b == 11) /= 6 .or. b(4, 6) /= 11)) error stop 'two strides in update'
  call strided_parts(b(:, 2:))
  b = 0
  call strided_optional()
  call strided_optional(b)
  if (any(b(::2, :2) /= 7) .or. any(b(2::2, 3) /= 7) .or. sum(b) /= 42) error stop 'an optional with strides'
  b = 0
  i = 1
  !$acc data copy(b(i:i + 2:2*i, i + 1), a(::i + 1)) if(i == 1)
  !$acc serial present(b(1:3, 2))
  b(1:3:2, 2) = 7
  !$acc end serial
  i = 2
  !$acc end data
  if (any(b(::2, 2) /= 7) .or. sum(b) /= 14) error stop 'subscripts that change in the construct'
  call strided_strings()
  block
    character(3) :: words(3, 5)
    call strided_strings(words)
  end block
  a = 5
  !$acc parallel loop copyout(a(2:9:2))
  do i = 2, 8, 2
    a(i) = i
  end do
  if (any(a /= [5, 2, 5, 4, 5, 6, 5, 8])) error stop 'a stride in copyout'
  !$acc data copy(a(1:7:2))
  !$acc kernels
  a(1:7:2) = 0
  !$acc end kernels
  a(2) = -1
  !$acc end data
  !$acc enter data create(a(2:8:6))
  !$acc kernels present(a(2:8:6))
  a(2:8:6) = 9
  !$acc end kernels
  if (apart .and. a(2) /= -1) error stop 'a stride in data'
  !$acc exit data copyout(a(2:8:6))
  if (any(a /= [0, 9, 0, 4, 0, 6, 0, 9])) error stop 'a stride in exit data'
  !$acc enter data copyin(a)
  !$acc enter data copyin(a)
  a = 7
  !$acc data copy(a(1:5:2), a(6:8:2))
  !$acc end data
  !$acc exit data copyout(a(2:8:3)) async
  if (any(a /= 7)) error stop 'a stride of data that stays present'
  !$acc exit data copyout(a(2:8:3)) finalize
  if (apart .and. (any(a /= [7, 9, 7, 7, 0, 7, 7, 9]) .or. acc_is_present(a))) error stop 'finalize'
  call only_read(a)

  !$acc enter data copyin(/sea/)
  !$acc enter data copyin(/sea/)
  !$acc exit data delete(/sea/)
  if (.not. acc_is_present(salt)) error stop 'deleted twice'
  !$acc exit data delete(/sea/)
  if (apart .and. acc_is_present(ocean)) error stop 'not deleted'

  call fill(a)
  call bump(a)
  if (any(a /= 3)) error stop 'entry'

  z = 0; way = 1
  !$acc parallel loop copy(z, way)
  do i = 1, 8
    !$acc atomic
    z = z + i + 1
    !$acc atomic update
    z = 3 - i + z - 1
    !$acc atomic capture
    way = way * 2 * 1
    a(i) = way
    !$acc end atomic
  end do
  !$acc atomic
  z = z / 2 / 3
  if (z /= 4 .or. sum(a) /= 510) error stop 'atomic'
  print '(a)', 'PASS'
contains
  subroutine only_read(given)
    integer, intent(in) :: given(8)
    !$acc data copy(given(::2))
    if (.not. acc_is_present(given(:7))) error stop 'a stride of an argument that is only read'
    !$acc end data
  end subroutine

  subroutine strided_parts(shaped, missing)
    integer :: shaped(0:, :)
    integer, optional :: missing(:)
    type pair
      integer :: first, second
      integer, allocatable :: list(:)
    end type
    type(pair) :: pairs(5)
    integer, pointer :: p(:, :, :)
    type(pair), pointer :: none
    allocate (p(2, 3, -1:3), pairs(2)%list(6))
    none => null()
    shaped = 0; p = 0; pairs%first = 0; pairs%second = 0; pairs(2)%list = 0
    !$acc data copyin(shaped, p, pairs, pairs(2)%list)
    shaped = 1; p = 1; pairs%first = 1; pairs%second = 1; pairs(2)%list = 1
    !$acc update self(shaped(1::2, 5:1:-2), p(1, :, ::2), pairs(::2)%second, pairs(2)%list(2::3))
    !$acc update self(none%list(::2)) if(associated(none))
    !$acc update self(missing(1:5:2), missing(::3), p(2, 3:1:2, 0))
    !$acc end data
    if (apart .and. (any(shaped(1::2, ::2) /= 0) .or. sum(shaped) /= 14 .or. any(p(1, :, ::2) /= 0) .or. &
                     sum(p) /= 21 .or. any(pairs%second /= [0, 1, 0, 1, 0]) .or. any(pairs%first /= 1) .or. &
                     any(pairs(2)%list /= [1, 0, 1, 1, 0, 1]))) error stop 'strides in parts'
    deallocate (p)
  end subroutine

  subroutine strided_strings(b)
    character(*), optional :: b(:, :)
    if (present(b)) b = 'old'
    !$acc data copyin(b)
    if (present(b)) b = 'new'
    !$acc update self(b(::2, 2::3))
    !$acc end data
    if (.not. (apart .and. present(b))) return
    if (any(b(::2, 2::3) /= 'old') .or. count(b == 'old') /= 4) error stop 'strides in an optional'
  end subroutine

  subroutine strided_optional(x)
    integer, optional :: x(0:, :)
    integer :: k
    !$acc data copy(x(::2, 2:1:-1))
    !$acc parallel loop copy(x(::2, 2:1:-1))
    do k = 0, 2, 2
      if (present(x)) x(k, :2) = 7
    end do
    !$acc end data
    !$acc enter data copyin(x(1::2, 3))
    !$acc serial present(x(1::2, 3))
    if (present(x)) x(1::2, 3) = 7
    !$acc end serial
    !$acc exit data copyout(x(1::2, 3))
  end subroutine

  subroutine leave(x, y, way)
    integer :: x(8), y(4, 6), way, turn
    !$acc update self(b(::2, 1)) if_present ! this `b` is not optional
    turns: do turn = 1, 1
      !$acc data copyout(x)
      !$acc data copyout(y)
      !$acc kernels
      x = way
      y = -way
      !$acc end kernels
      if (way == 1) return
      if (way == 2) goto 10
      do i = 1, 2
        if (way == 3) exit turns
        if (i == 1) cycle
      end do
      !$acc end data
      if (way == 4) cycle
      !$acc end data
      if (way /= 5) error stop 'a branch was lost'
      return
    end do turns
    if (way /= 3 .and. way /= 4) error stop 'the wrong branch'
10  continue
  end subroutine
end program

subroutine fill(a)
  integer :: a(8)
  !$acc parallel loop
  do i = 1, 8
    a(i) = 1
  end do
  entry bump(a)
  !$acc data copy(a)
  !$acc kernels
  a = a + 1
  !$acc end kernels
  !$acc end data
end subroutine
