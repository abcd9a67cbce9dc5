! Two names for parts of one array that share some elements, such as a row and a column, have one
! copy of those elements, and an assignment between them reads before it writes.
program main
  implicit none
  call row_and_column
  call strided_and_contiguous
  call component_and_records
  call shifted_arguments
  call masks_and_vector_subscripts
  print '(a)', 'PASS'
contains
  real(8) function dot(x, y)
    real(8), intent(in) :: x(:), y(:)
    integer :: i
    dot = 0
    !$acc parallel loop reduction(+:dot) copyin(x, y)
    do i = 1, size(x)
      dot = dot + x(i) * y(i)
    end do
  end function

  subroutine row_and_column
    real(8), target :: u(20, 20)
    real(8), pointer :: row(:), column(:)
    u = 1
    if (dot(u(3, :), u(:, 5)) /= 20 .or. dot(u(:, 5), u(3, :)) /= 20) error stop 'arguments'
    row => u(3, :)
    column => u(:, 5)
    !$acc data copy(row, column)
    !$acc kernels
    row = 2
    column = column + 1
    row = 2 * row
    !$acc end kernels
    !$acc end data
    if (u(3, 5) /= 6 .or. sum(u) /= 361 + 6 + 19 * 4 + 19 * 2) error stop 'pointers'
  end subroutine

  subroutine strided_and_contiguous
    integer :: z(20), i
    z = [(i, i = 1, 20)]
    associate (odd => z(1::2), tail => z(3:))
      !$acc kernels async(1)
      tail(1:10) = odd
      !$acc end kernels
      !$acc wait
    end associate
    if (any(z(3:12) /= [(i, i = 1, 19, 2)])) error stop 'strided'
  end subroutine

  subroutine component_and_records
    type pair
      integer :: a, b
    end type
    type(pair) :: z(20)
    integer :: i
    z = [(pair(i, 0), i = 1, 20)]
    associate (firsts => z%a, tail => z(2:))
      !$acc kernels
      tail%a = firsts(1:19)
      tail%b = 1
      !$acc end kernels
    end associate
    if (any(z(2:)%a /= [(i, i = 1, 19)]) .or. sum(z%b) /= 19) error stop 'component'
  end subroutine

  subroutine subtract(left, right, slope)
    integer, intent(in) :: left(:), right(:)
    integer :: slope(:)
    !$acc data copyin(left)
    !$acc kernels
    slope = right - left
    !$acc end kernels
    !$acc end data
  end subroutine

  subroutine shifted_arguments
    integer :: u(20), slope(19), i
    u = [(i * i, i = 1, 20)]
    call subtract(u(1:19), u(2:20), slope)
    if (any(slope /= [(2 * i + 1, i = 1, 19)])) error stop 'shifted up'
    call subtract(u(2:20), u(1:19), slope)
    if (any(slope /= [(-2 * i - 1, i = 1, 19)])) error stop 'shifted down'
  end subroutine

  subroutine masks_and_vector_subscripts
    integer, target :: x(100)
    integer, pointer :: m(:, :)
    integer :: order(10), i
    x = [(i, i = 1, 100)]
    order = [(i, i = 9, 0, -1)]
    m(0:9, 0:9) => x
    !$acc kernels
    where (x(1:10) > 0) m(9:0:-1, 0) = x(1:10)
    m(order, 1) = x(11:20)
    !$acc end kernels
    if (any(x(1:10) /= order + 1)) error stop 'where'
    if (any(x(11:20) /= order + 11)) error stop 'vector subscript'
  end subroutine
end program
