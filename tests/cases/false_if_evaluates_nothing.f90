! A directive whose `if` clause is false does not look at its variables, which need not exist.
program false_if_evaluates_nothing
  implicit none
  type inner
    integer, allocatable :: w(:)
  end type
  type patch
    integer :: n = 4
    integer :: fixed(4)
    integer, allocatable :: v(:)
    type(inner), pointer :: next
  end type
  type(patch), pointer :: x
  type(patch), allocatable :: never
  integer :: visits = 0
  nullify(x)
  call visit(x)
  call visit_optional()
  call visit_optional(never)
  allocate(x)
  allocate(x%next)
  allocate(x%v(4), x%next%w(4), source=0)
  call visit(x)
  call visit_optional(x, 1)
  if (any(x%v /= 3) .or. visits /= 6) error stop
  print '(a)', 'PASS'
contains
  logical function exists(x, n)
    type(patch), pointer :: x
    integer :: n
    exists = associated(x) .and. n > 0
  end function

  subroutine visit(x)
    type(patch), pointer :: x
    integer :: i, n
    n = 0
    if (associated(x)) n = x%n
    !$acc enter data copyin(x%v(1:x%n), x%next%w) if(associated(x))
    !$acc update device(x%v(1:size(x%v)), x%next%w) if(exists(x, n + 1)) async(x%n)
    !$acc wait(x%n) if(associated(x))
    !$acc data if(associated(x)) copy(x%fixed(1:x%n)) present(x%v, x%next%w(2:))
    visits = visits + 1
    !$acc parallel loop present(x%v(1:x%n)) if(associated(x))
    do i = 1, n
      x%v(i) = x%v(i) + 1
    end do
    !$acc end data
    !$acc data copy(x%v(1:x%n)) if(associated(x))
    if (associated(x)) then
      !$acc parallel loop
      do i = 1, n
        x%v(i) = x%v(i) + 1
      end do
    end if
    !$acc end data
    !$acc host_data use_device(x%v) if(associated(x))
    visits = visits + 1
    !$acc end host_data
    !$acc exit data copyout(x%v) delete(x%next%w) if(associated(x))
  end subroutine

  subroutine visit_optional(x, queue)
    type(patch), optional :: x
    integer, optional :: queue
    integer :: i
    !$acc data copy(x%v(1:x%n)) if(present(x)) async(queue)
    if (present(x)) then
      !$acc parallel loop async(queue)
      do i = 1, 4
        x%v(i) = x%v(i) + 1
      end do
    else
      visits = visits + 1
    end if
    !$acc end data
    !$acc wait
  end subroutine
end program
