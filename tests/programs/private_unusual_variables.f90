! Variables for which flang's recipes are unusable, or are all that there is.
! NO-ORACLE: LLVM's openacc-legalize-data-values gives an array the type of its private section.
! NO-DEVICE: it allocates a polymorphic variable in a compute construct.
program private_unusual_variables
  implicit none
  type counter
    integer :: count = 7
    real, pointer :: link => null()
  end type
  type table
    real :: values(3000000)
  end type
  character(4) :: words(2) = 'abcd'
  type(counter) :: counters(2)
  call aliased_scalars
  call default_values
  call large_records
  call described_elements(words, counters)
  call parts_of_one_array
  call shared_scalars
  print *, 'PASS'
contains
  subroutine aliased_scalars
    integer, volatile :: i, v
    integer :: pair(2), second, seen(3)
    equivalence (second, pair(2))
    v = -1
    pair = -1
    !$acc parallel loop private(v, second) copyout(seen)
    do i = 1, 3
      v = i
      second = 10*i
      seen(i) = v + second
    end do
    if (any(seen /= [11, 22, 33]) .or. v /= -1 .or. second /= -1) error stop 'FAIL aliased'
  end subroutine

  subroutine default_values
    type(counter) :: one, two(2)
    integer :: seen
    !$acc serial private(one, two) copyout(seen)
    seen = merge(0, one%count + two(2)%count, associated(one%link))
    one%count = 0
    !$acc end serial
    if (seen /= 14 .or. one%count /= 7) error stop 'FAIL defaults'
  end subroutine

  subroutine large_records
    type(table), save :: one, two(2)
    real :: seen
    one%values(5) = 1
    two(2)%values(5) = 2
    !$acc serial firstprivate(one, two) copyout(seen)
    one%values(5) = one%values(5) + two(2)%values(5)
    seen = one%values(5)
    !$acc end serial
    if (seen /= 3 .or. one%values(5) /= 1) error stop 'FAIL large'
  end subroutine

  subroutine described_elements(text, objects)
    character(*) :: text(0:)
    class(counter) :: objects(:)
    integer :: seen
    !$acc serial firstprivate(text, objects) copyout(seen)
    text(0) = 'x'
    objects(1)%count = len_trim(text(0)) + len_trim(text(1))
    seen = objects(1)%count + objects(2)%count
    !$acc end serial
    if (seen /= 12 .or. text(0) /= 'abcd' .or. objects(1)%count /= 7) error stop 'FAIL described'
  end subroutine

  subroutine parts_of_one_array
    integer :: j, a(4, 3), seen
    a = 1
    !$acc parallel loop copy(a(:, 2:3)) private(a(:, 1))
    do j = 2, 3
      a(:, 1) = j
      a(:, j) = a(:, 1)
    end do
    if (any(a(4, :) /= [1, 2, 3])) error stop 'FAIL mapped part'
    !$acc serial firstprivate(a(:, 2:2), a(:, 3:3)) copyout(seen)
    a(1, 2) = a(1, 2)*a(1, 3)
    seen = a(1, 2)
    !$acc end serial
    if (seen /= 6 .or. a(1, 2) /= 2) error stop 'FAIL two parts'
  end subroutine
end program

subroutine shared_scalars
  implicit none
  integer :: declared, status, total, i
  integer, save :: saved
  integer, allocatable :: work(:)
  complex :: z
  complex(8) :: widened
  real :: real_part
  !$acc declare create(declared, saved)
  call set_declared
  !$acc update self(declared, saved)
  if (declared /= 3 .or. saved /= 4) error stop 'FAIL declared'

  total = 0
  !$acc serial
  !$acc loop reduction(+:total)
  do i = 1, 3
    total = total + i
  end do
  call check_total(total)
  !$acc end serial
  call check_total(total)

  ! A loop with branches has its bounds inside it, where they must not read the identity.
  total = 3
  !$acc parallel loop reduction(+:total)
  do i = 1, total
    if (i > 3) error stop 'FAIL trips'
    total = total + 1
  end do
  call check_total(total)

  ! A stat= variable is stored to as a DO variable is, and is not private.
  status = -1
  z = (1.5, 2)
  !$acc kernels
  allocate (work(2), stat=status)
  if (status /= 0) error stop 'FAIL allocate'
  !$acc atomic read
  real_part = z
  !$acc atomic read
  widened = real_part
  !$acc end kernels
  if (status /= 0 .or. widened /= (1.5, 0)) error stop 'FAIL kernels'
contains
  subroutine set_declared
    !$acc serial
    declared = 3
    saved = 4
    !$acc end serial
  end subroutine

  subroutine check_total(value)
    !$acc routine seq
    integer, intent(in) :: value
    if (value /= 6) error stop 'FAIL total'
  end subroutine
end subroutine
