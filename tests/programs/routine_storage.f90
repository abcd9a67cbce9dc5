! The threads of a gang must work on one copy of storage that no declaration shows.
module routines
  implicit none
  type view
    integer, pointer :: counts(:)
  end type
contains
  subroutine by_value(x, a, extra)
    !$acc routine vector
    integer, value :: x(40)
    integer, value, optional :: extra
    integer :: a(40), i
    if (present(extra)) extra = extra + 1
    !$acc loop vector
    do i = 1, 40
      x(i) = x(i)*i
      if (present(extra)) x(i) = x(i) + extra
    end do
    a = x(40:1:-1)
  end subroutine

  subroutine allocated_by_assignment(a)
    !$acc routine vector
    integer :: a(:), i, t, total
    integer, allocatable :: w(:)
    w = a + 1
    total = 0
    do concurrent(i=1:size(a)) local(t) reduce(+:total)
      t = a(i)
      a(i) = t + i
      total = total + t
    end do
    !$acc loop vector
    do i = 1, size(a)
      w(i) = w(i)*i + total
    end do
    a = a + w(size(a):1:-1)
  end subroutine

  subroutine count_through_copy(v, j)
    !$acc routine seq
    type(view), intent(in) :: v
    type(view) :: copy
    integer :: j
    copy = v
    copy%counts(j) = copy%counts(j) + 1
  end subroutine

  subroutine compute(a, v, on_device, work)
    integer :: a(40, 6), i, j
    type(view) :: v
    logical :: on_device
    integer, optional :: work(6000)
    !$acc parallel loop gang copy(v, v%counts) if(on_device)
    do j = 1, 6
      call by_value(a(:, j), a(:, j), j)
      call allocated_by_assignment(a(:, j))
      call count_through_copy(v, j)
    end do
    ! Too large for shared memory.
    !$acc parallel loop gang worker private(work) if(on_device)
    do j = 1, 6
      !$acc loop vector
      do i = 1, 40
        work(i) = a(i, j) + j
      end do
      !$acc loop vector
      do i = 1, 40
        a(i, j) = work(41 - i)
      end do
    end do
  end subroutine
end module

program routine_storage
  use routines
  implicit none
  integer :: a(40, 6, 2), work(6000), i
  type(view) :: v
  allocate (v%counts(6), source=0)
  do i = 1, 2
    a(:, :, i) = reshape([(mod(7*i, 31), i=1, 240)], [40, 6])
    call compute(a(:, :, i), v, i == 2, work)
  end do
  if (any(a(:, :, 1) /= a(:, :, 2))) error stop 1
  if (any(v%counts /= 2)) error stop 2
  print *, 'PASS'
end program
