! offload: no
! library: yes
module plain
  use state
  implicit none
contains
  subroutine double(a, n)
    integer :: n, a(n), i
    !$acc parallel loop present(a)
    do i = 1, n
      a(i) = 2 * a(i)
    end do
  end subroutine

  subroutine add_with_no_clause(a, b, total, extra)
    integer :: a(:), total, i
    integer, intent(in) :: b(*)
    integer, optional :: extra(:)
    !$acc kernels async(1)
    do i = 1, size(a)
      a(i) = a(i) + b(i)
      total = total + 1
      if (present(extra)) a(i) = a(i) + extra(i)
    end do
    !$acc end kernels
  end subroutine

  subroutine on_host_data(a, nowhere)
    integer :: a(:), i
    type(grid), pointer :: nowhere
    !$acc update self(nowhere%cells(1:2)) if(associated(nowhere))
    !$acc parallel loop present(a) if(associated(nowhere)) copy(nowhere%cells(1:2))
    do i = 1, size(a)
      a(i) = -1
    end do
  end subroutine

  subroutine fill_through_pointers(g)
    type(grid) :: g
    integer :: i
    !$acc parallel loop present(g)
    do i = 1, 4
      g%cells(i) = g%cells(i) + 1
    end do
    !$acc parallel loop
    do i = 1, 4
      g%cells(i) = g%cells(i) * looked_up(i)
    end do
  end subroutine

  subroutine fetch_and_release(m, a)
    integer :: m(3, 3), a(:)
    !$acc update self(m(2:2, :)) wait
    !$acc exit data copyout(a)
  end subroutine

  integer function on_its_own(n)
    integer :: n, work(n), i
    on_its_own = 0
    !$acc enter data create(work)
    !$acc parallel loop
    do i = 1, n
      work(i) = i
    end do
    !$acc parallel loop reduction(+:on_its_own)
    do i = 1, n
      on_its_own = on_its_own + work(i)
    end do
    !$acc exit data delete(work)
  end function
end module
