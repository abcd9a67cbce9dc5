! Each thread, worker or gang has its own copy of a private array whose size is known only at run
! time, however the array is declared and used.
module sized
  implicit none
  integer, parameter :: columns = 1000
  integer :: sums(columns)
contains
  subroutine expect(factor, what)
    integer, intent(in) :: factor
    character(*), intent(in) :: what
    integer :: i
    if (any(sums /= [(factor*i, i = 1, columns)])) error stop what
    sums = -1
  end subroutine

  integer function total(n, values)
    !$acc routine seq
    integer, value :: n
    integer, intent(in) :: values(n)
    total = sum(values)
  end function

  integer function doubled(n, value)
    !$acc routine seq
    integer, intent(in) :: n, value
    integer :: work(n), k
    doubled = 0
    if (value < 0) return
    do k = 1, n
      work(k) = 2*value
    end do
    doubled = sum(work)
  end function

  subroutine reverse(column, other)
    !$acc routine seq
    integer, intent(inout) :: column(:)
    integer, intent(out) :: other(:)
    integer :: saved(size(column))
    saved = column
    column = saved(size(column):1:-1)
    other = column + doubled(size(column), 1)
  end subroutine

  subroutine in_routines(n)
    integer, value :: n
    integer, allocatable :: grid(:, :, :)
    integer :: i, k, pass
    allocate (grid(columns, -2:n - 3, 2))
    grid(:, :, 1) = reshape([((i*k, i = 1, columns), k = 1, n)], [columns, n])
    !$acc parallel loop gang vector copy(sums, grid)
    do i = 1, columns
      do pass = 1, 2
        call reverse(grid(i, :, pass), grid(i, :, 3 - pass))
      end do
      sums(i) = grid(i, -2, 1) - 4*n + doubled(n, i) + doubled(n + 1, -i)
    end do
    call expect(2*n + 1, 'routines')
  end subroutine

  subroutine in_lanes(n, shaped)
    integer, value :: n
    integer(2) :: shaped(0:, :)
    integer :: plain(n), first(n), i, k
    complex(8) :: wide(-1:n, 2)
    real, allocatable :: held(:), resized(:)
    !$acc parallel loop gang vector private(plain, wide, shaped) copy(sums)
    do i = 1, columns
      do k = 1, n
        plain(k) = i
        wide(k, 1) = cmplx(0, i, 8)
        shaped(k - 1, 2) = int(i, 2)
      end do
      wide(n:1:-1, 2) = 2*wide(1:n, 1)
      sums(i) = sum(plain(2:)) + int(aimag(sum(wide(1:, 2)))) + shaped(n - 1, 2)
    end do
    call expect(3*n, 'elements and sections')

    first = 1
    !$acc parallel loop gang vector private(plain) copy(sums) async(1)
    do i = 1, columns
      plain = i
      sums(i) = total(n, plain) + total(n - 1, plain(2))
    end do
    !$acc wait
    call expect(2*n - 1, 'passed to a routine')

    allocate (held(3:n + 2), resized(n))
    !$acc parallel loop gang vector private(held, resized) copy(sums)
    do i = 1, columns
      held = i
      resized = [(real(i), k = 1, 1 + mod(i, 3))]
      sums(i) = int(sum(held) + held(n + 2) + resized(size(resized)))
    end do
    call expect(n + 2, 'allocatables')

    !$acc parallel loop gang vector copy(sums)
    do i = 1, columns
      block
        integer :: automatic(2*n + 1), varying(mod(i, 5) + 1)
        automatic = i
        varying = i
        sums(i) = sum(automatic) + varying(size(varying))
      end block
    end do
    call expect(2*n + 2, 'automatic arrays')

    sums = 0
    !$acc parallel loop gang vector reduction(+:first)
    do i = 1, columns
      first(1 + mod(i, n)) = first(1 + mod(i, n)) + 1
    end do
    if (sum(first) /= n + columns) error stop 'reduction'

    wide = (1, 2)
    !$acc parallel loop gang vector reduction(+:wide)
    do i = 1, columns
      wide(1, 2) = wide(1, 2) + cmplx(1, -i, 8)
    end do
    if (wide(1, 2) /= (1001, -500498) .or. wide(0, 2) /= (1, 2)) error stop 'complex reduction'
  end subroutine

  subroutine in_groups(n)
    integer, value :: n
    integer :: row(n), start(n), i, j, k, part
    start = 2
    !$acc parallel loop gang private(row, part) firstprivate(start) copy(sums)
    do i = 1, columns
      !$acc loop vector
      do k = 1, n
        row(k) = i*start(k)
      end do
      part = 0
      !$acc loop vector reduction(+:part)
      do k = 1, n
        part = part + row(n + 1 - k)
      end do
      sums(i) = part
    end do
    call expect(2*n, 'gangs')

    !$acc parallel loop gang num_gangs(5) num_workers(4) vector_length(8) copy(sums)
    do j = 0, columns - 1, 10
      !$acc loop worker private(row)
      do i = j + 1, j + 10
        !$acc loop vector
        do k = 1, n
          row(k) = i
        end do
        sums(i) = sum(row)
      end do
    end do
    call expect(n, 'workers')
  end subroutine
end module

program main
  use sized
  integer(2) :: shaped(7, 2)
  call in_lanes(7, shaped)
  call in_lanes(2, shaped(::2, :))
  call in_groups(37)
  call in_routines(5)
  call in_routines(300)
  print *, 'PASS'
end program
