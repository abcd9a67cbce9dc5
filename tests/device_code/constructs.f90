! Temporaries and array statements in the code that a gang runs once, around its parallel loops.
! RUN: compare-device %s
module helpers
  implicit none
  type :: field
    integer :: tag = 5
    real, allocatable :: values(:)
  end type
  real :: table(4)
  !$acc declare create(table)
contains
  subroutine add(to, from, n)
    !$acc routine vector
    integer, intent(in) :: n
    real, intent(inout) :: to(n)
    real, intent(in) :: from(n)
    real :: work(n)
    integer :: i
    !$acc loop vector
    do i = 1, n
      work(i) = 2*from(i)
    end do
    !$acc loop vector
    do i = 1, n
      to(i) = to(i) + work(n + 1 - i)
    end do
  end subroutine

  elemental real function with_first(x)
    !$acc routine seq
    real, intent(in) :: x
    with_first = x + table(1)
  end function

  subroutine work(a, b, fields, names, n, on_device)
    integer, intent(in) :: n
    real, intent(inout) :: a(n, 4), b(4, n)
    type(field), intent(inout) :: fields(2)
    character(6), intent(inout) :: names(4)
    logical, intent(in) :: on_device
    real :: row(n), total
    integer :: i, j

    table = [1, 2, 3, 4]
    !$acc update device(table) if(on_device)
    !$acc parallel loop gang private(row, total) copy(a, b, names) if(on_device)
    do j = 1, 4
      row = cshift(a(:, j), j)
      call add(a(:, j), sqrt(row) + 1, n)
      call add(b(j, :), a(:, j), n)
      call add(a(:3, j), [row(1), real(j), maxval(row)], 3)
      call add(a(:, j), [row(2:), 0.5], n)
      total = sum(pack(row, row > 9))
      where (row > 20) row = -row(n:1:-1)
      names(j) = trim(adjustl(names(j)))//achar(48 + j)
      !$acc loop vector
      do i = 1, n
        a(i, j) = a(i, j) + total + row(n + 1 - i) + len_trim(adjustl(names(j))) + &
                  sum([row(:2), a(i, j)]) + findloc(row, row(i), 1) + size(pack(row(:i), row(:i) > 9))
      end do
    end do

    !$acc data copy(fields, fields(1)%values, fields(2)%values) if(on_device)
    !$acc kernels copy(a, b) if(on_device)
    table = with_first(table)
    a = a(n:1:-1, :) + spread(table, 1, n)
    b(:, :4) = matmul(b, a)/n
    where (b > 900) b = b/2
    forall (i=2:n) a(i, 1) = a(i - 1, 1)
    fields(1)%values = fields(1)%values + sum(a, 2)
    fields(2) = fields(1)
    !$acc end kernels
    !$acc end data
  end subroutine
end module

program constructs
  use helpers
  implicit none
  integer, parameter :: n = 300
  real :: a(n, 4, 2), b(4, n, 2)
  type(field) :: fields(2, 2)
  character(6) :: names(4, 2)
  integer :: i, side

  do side = 1, 2
    a(:, :, side) = reshape([(mod(7*i, 31), i=1, 4*n)], [n, 4])
    b(:, :, side) = 1
    fields(:, side) = [field(1, a(:, 1, side)), field(2, a(:, 2, side))]
    names(:, side) = [character(6) :: ' a', '  bc', 'def', '']
    call work(a(:, :, side), b(:, :, side), fields(:, side), names(:, side), n, side == 2)
  end do
  if (any(abs(a(:, :, 1) - a(:, :, 2)) > 1e-5*abs(a(:, :, 1)))) error stop 'FAIL a'
  if (any(abs(b(:, :, 1) - b(:, :, 2)) > 1e-5*abs(b(:, :, 1)))) error stop 'FAIL b'
  if (any(names(:, 1) /= names(:, 2)) .or. fields(2, 2)%tag /= 1) error stop 'FAIL names'
  if (any(abs(fields(2, 1)%values/fields(2, 2)%values - 1) > 1e-5)) error stop 'FAIL fields'
  print '(a)', 'PASS'
end program
