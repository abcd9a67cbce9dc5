! An array assignment in device code reads its right side first, whatever names the two sides have.
module storage
  implicit none
  integer, parameter :: n = 40
  type patch
    integer, allocatable :: u(:, :)
  end type
  integer :: table(n)
contains
  function counting() result(a)
    integer :: a(n, 3), i
    a = spread([(i, i = 1, n)], 2, 3)
  end function

  subroutine expect_shifted(what, a)
    character(*) :: what
    integer :: a(n, 3)
    if (any(a(n, :) /= n - 1)) error stop what
  end subroutine

  pure integer function entry(i)
    !$acc routine seq
    integer, value :: i
    entry = table(i)
  end function

  elemental integer function earlier(i)
    !$acc routine seq
    integer, value :: i
    earlier = entry(i - 1)
  end function

  subroutine shift(to, from)
    !$acc routine seq
    integer, target :: to(:), from(:)
    to(2:) = from(:n - 1)
  end subroutine

  subroutine mapped(k, l)
    integer, allocatable, target :: a(:, :)
    integer, target :: fixed(n, 3)
    integer, pointer :: p(:, :)
    integer :: plain(n, 3), bits(n, 3), other(n, 3), own(2), i, j, k, l
    equivalence (bits, other)
    type(patch) :: x(2)
    a = counting()
    p => a
    !$acc parallel loop gang vector
    do j = 1, 3
      p(2:n, j) = a(1:n - 1, j)
    end do
    call expect_shifted('from an allocatable', a)
    a = counting()
    !$acc parallel loop gang vector copy(a, p)
    do j = 1, 3
      where (p(1:n - 1, j) > 0) a(2:n, j) = p(1:n - 1, j) * 1
    end do
    call expect_shifted('to an allocatable, under a mask', a)
    a = counting()
    !$acc parallel loop gang vector
    do j = 1, 3
      call shift(a(:, j), p(:, j))
    end do
    call expect_shifted('between dummy targets', a)

    a = counting()
    associate (w => a)
      !$acc kernels copy(a)
      forall (i = 2:n, j = 1:3) a(i, j) = w(i - 1, j)
      !$acc end kernels
    end associate
    call expect_shifted('in a forall', a)
    a = counting()
    !$acc kernels
    !$acc loop seq private(own)
    do j = 1, 3
      own = j
      a(2:n, own(2)) = p(1:n - 1, j)
    end do
    !$acc end kernels
    call expect_shifted('through a buffer, in one launch', a)

    fixed = counting()
    p => fixed
    !$acc serial
    fixed(2:n, :) = p(1:n - 1, :) + 0
    !$acc end serial
    call expect_shifted('to a target of fixed size', fixed)

    plain = counting()
    associate (w => plain(1:n - 1, :))
      !$acc parallel loop gang vector copy(plain)
      do j = 1, 3
        plain(2:n, j) = w(:, j)
      end do
    end associate
    call expect_shifted('from an associate name', plain)

    bits = counting()
    !$acc parallel loop gang vector
    do j = 1, 3
      bits(2:n, j) = other(1:n - 1, j)
    end do
    call expect_shifted('in an equivalence', bits)

    x(k)%u = counting()
    !$acc parallel loop gang vector copy(x(k)%u, x(l)%u)
    do j = 1, 3
      x(k)%u(2:n, j) = x(l)%u(1:n - 1, j)
    end do
    call expect_shifted('between clauses on components', x(k)%u)
  end subroutine

  subroutine through_function
    integer :: positions(n - 1), i
    table = [(i, i = 1, n)]
    positions = table(2:)
    !$acc serial
    table(2:) = earlier(positions)
    !$acc end serial
    if (table(n) /= n - 1) error stop 'an array that a function names'
  end subroutine

  subroutine forall_on_component
    type record
      integer :: tag, v(0:n)
      character(2) :: s(n)
    end type
    type(record), target :: x
    integer, pointer :: w(:)
    character(:), pointer :: t(:)
    integer :: i
    x%v = [(i, i = 0, n)]
    x%s = 'aa'
    x%s(1) = 'bb'
    w => x%v
    t => x%s
    !$acc kernels copy(x)
    forall (i = 1:n) x%v(i) = w(n + 1 - i)
    !$acc end kernels
    forall (i = 1:n) x%s(i) = t(n + 1 - i)
    if (x%v(n) /= 1 .or. x%s(n) /= 'bb') error stop 'a pointer to a component, in a forall'
  end subroutine

  subroutine mapped_and_private
    integer :: v(0:3), last(n), i
    v = 0
    !$acc parallel loop copy(v) private(v)
    do i = 1, n
      associate (w => v)
        v = [1, 2, 3, 4]
        v(1:3) = w(0:2)
        last(i) = w(3)
      end associate
    end do
    if (any(last /= 3) .or. any(v /= 0)) error stop 'an associate name of a private array'
  end subroutine

  subroutine strings
    character(4), target :: words(4)
    character(4), pointer :: p(:)
    words = ['aaaa', 'bbbb', 'cccc', 'dddd']
    p => words
    !$acc serial
    p(2:) = words(:3)
    !$acc end serial
    if (words(4) /= 'cccc') error stop 'strings'
  end subroutine
end module

program main
  use storage
  implicit none
  call mapped(2, 2)
  call through_function
  call mapped_and_private
  call forall_on_component
  call strings
  print '(a)', 'PASS'
end program
