! A compute construct treats its variables alike whether its condition is true or false.
module if_clause_state
  implicit none
  integer :: declared
  !$acc declare create(declared)
end module

program if_clause_variables
  use if_clause_state
  implicit none
  logical :: ok = .true.

  call scalars(.true.)
  call scalars(.false.)
  call arrays(.true., 9)
  call arrays(.false., 9)
  if (.not. ok) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine scalars(on_device)
    logical, intent(in) :: on_device
    integer :: unnamed, own, first, mapped, local, total, i
    !$acc declare create(local)
    unnamed = 1
    own = 2
    first = 3
    mapped = 4
    total = 5
    i = 6
    !$acc data copy(mapped) if(on_device)
    !$acc serial if(on_device) private(own) firstprivate(first) reduction(+:total)
    own = 10
    first = first + own
    unnamed = unnamed + first
    mapped = mapped + unnamed
    do i = 1, 3
      total = total + i
    end do
    declared = 7
    local = 8
    !$acc end serial
    !$acc end data
    !$acc update self(declared, local) if(on_device)
    ok = ok .and. all([unnamed, own, first, mapped, total, declared, local] == [1, 2, 3, 18, 11, 7, 8])

    !$acc kernels if(on_device)
    unnamed = 20
    !$acc end kernels
    ok = ok .and. unnamed == 20
  end subroutine

  subroutine arrays(on_device, n)
    logical, intent(in) :: on_device
    integer, intent(in) :: n
    integer, allocatable :: a(:)
    integer :: work(n), i, k, round
    allocate(a(0:n), source=0)
    work = -1
    !$acc enter data copyin(a) if(on_device)
    do round = 1, 2
      !$acc parallel loop if(on_device) present(a) private(work, k)
      do i = 0, n
        if (i == 4) cycle
        work = i
        k = 0
        do while (k < i)
          k = k + 1
          if (k == 6) exit
        end do
        a(i) = a(i) + work(n) + k
      end do
    end do
    !$acc exit data copyout(a) if(on_device)
    ok = ok .and. all(a == [0, 4, 8, 12, 0, 20, 24, 26, 28, 30]) .and. all(work == -1)
  end subroutine
end program
