! This file has no directive.
module plain
  implicit none
  type holder
    integer, allocatable :: v(:)
  end type
contains
  subroutine release(a)
    integer, allocatable :: a(:)
    deallocate(a)
  end subroutine

  subroutine release_pointer(p)
    integer, pointer :: p(:)
    deallocate(p)
  end subroutine

  subroutine clear(x)
    type(holder), intent(out) :: x
  end subroutine

  subroutine regrow(a)
    integer, allocatable :: a(:)
    a = [a, a]
  end subroutine

  subroutine with_local(value, use)
    integer :: value
    integer, allocatable :: local(:)
    external use
    allocate(local(100), source=value)
    call use(local, value)
  end subroutine
end module
