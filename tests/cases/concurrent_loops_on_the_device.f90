! With -stdpar a DO CONCURRENT works on the device's data, whatever its locality and its body.
! flags: -stdpar
! devices: emu
module steps
  implicit none
contains
  pure integer function triangle(n)
    integer, intent(in) :: n
    integer :: i, parts(8)
    parts = 0
    do concurrent (i = 1:n)
      parts(i) = i
    end do
    triangle = sum(parts)
  end function

  pure subroutine double(a)
    integer, intent(inout) :: a(:, :)
    integer :: i, j
    do concurrent (j = 1:size(a, 2), i = 1:size(a, 1))
      a(i, j) = 2*a(i, j)
    end do
  end subroutine

  subroutine with_local_arrays(a, n)
    integer, intent(in) :: n
    integer, intent(inout) :: a(n, n)
    integer :: j, fixed(0:2), sized(n), given(2), t
    given = [5, 6]
    t = 7
    do concurrent (j = 1:n) local(fixed, sized) local_init(given, t)
      fixed = j
      sized = fixed(0)
      given(1) = given(1) + j
      t = t + 1
      a(:, j) = sized + given(1) + t
    end do
    if (any(given /= [5, 6]) .or. t /= 7) error stop 'local_init'
  end subroutine
end module

program main
  use steps
  implicit none
  integer, parameter :: n = 40
  integer :: a(n, n), want(n, n), loose(n), bins(2), i, j, t, total, where, step
  real :: most
  logical :: all_even
  a = 1
  !$acc enter data copyin(a)

  call double(a)
  want = 2
  call check('two indices')

  i = -1
  do concurrent (i = 1:n:2, j = n:1:-1, i > j)
    t = i + j
    a(i, j) = t
  end do
  if (i /= -1) error stop 'the index is the loop''s own'
  do j = 1, n
    do i = 1, n, 2
      if (i > j) want(i, j) = i + j
    end do
  end do
  call check('a mask')

  total = 3
  most = 0
  all_even = .true.
  bins = 0
  do concurrent (j = 1:n) reduce(+:total) reduce(max:most) reduce(.and.:all_even)
    do concurrent (i = 1:n) reduce(+:total) reduce(max:most) reduce(.and.:all_even)
      total = total + a(i, j) + 1
      most = max(most, real(a(i, j)))
      all_even = all_even .and. mod(a(i, j), 2) == 0
    end do
  end do
  if (total /= 3 + sum(want) + n*n .or. most /= maxval(want) .or. all_even) error stop 'reduce'
  do concurrent (i = 1:n) reduce(+:bins)
    bins(1 + mod(a(i, 2), 2)) = bins(1 + mod(a(i, 2), 2)) + 1
  end do
  if (bins(2) /= count(mod(want(:, 2), 2) == 1) .or. sum(bins) /= n) error stop 'an array'

  where = 0
  do concurrent (integer(8) :: k = 1:n)
    if (a(k, 1) == 18) where = int(k)
    loose(k) = triangle(int(mod(k, 8_8)))
  end do
  if (where /= 17 .or. loose(12) /= 10) error stop 'data with no directive'

  total = 0
  step = 3
  do concurrent (j = 1:n:step, i = 1:n) local(t) reduce(+:total)
    if (i == 5) cycle
    t = a(i, j)
    do while (t > 3)
      t = t/2
    end do
    select case (t)
    case (2)
      a(i, j) = -2
    case default
      a(i, j) = -3
    end select
    total = total + 1
  end do
  do j = 1, n, step
    do i = 1, n
      if (i == 5) cycle
      do while (want(i, j) > 3)
        want(i, j) = want(i, j)/2
      end do
      want(i, j) = merge(-2, -3, want(i, j) == 2)
    end do
  end do
  if (total /= 14*(n - 1)) error stop 'a sum among branches'
  call check('branches')

  call with_local_arrays(a, n)
  want = spread([(2*j + 13, j = 1, n)], 1, n)
  call check('local arrays')
  !$acc exit data delete(a)
  print *, 'PASS'
contains
  subroutine check(what)
    character(*), intent(in) :: what
    !$acc update self(a)
    if (any(a /= want)) error stop what
    a = -99
  end subroutine
end program
