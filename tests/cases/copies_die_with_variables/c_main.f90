! A variable that dies while it is entered leaves no copy for the next one at its address.
program copies_die_with_variables
  use plain
  implicit none
  external enter
  integer, allocatable :: a(:)
  integer, pointer :: p(:)
  type(holder) :: x
  integer :: round
  do round = 1, 3
    allocate(a(100), source=10 + round)
    call enter(a, 10 + round)
    call release(a)
    allocate(p(100), source=20 + round)
    call enter(p, 20 + round)
    call release_pointer(p)
    allocate(x%v(100), source=30 + round)
    call enter(x%v, 30 + round)
    call clear(x)
    allocate(a(100), source=40 + round)
    call enter(a, 40 + round)
    call regrow(a)
    call release(a)
    call with_local(50 + round, enter)
    call on_stack(60 + round, 100)
    call in_blocks(70 + round)
  end do
  print *, 'PASS'
contains
  subroutine on_stack(value, n)
    integer :: value, n, fixed(100), automatic(n)
    fixed = value
    automatic = value
    call enter(fixed, value)
    call enter(automatic, value)
  end subroutine

  subroutine in_blocks(value)
    integer :: value, i
    !$acc wait
    do i = 1, 2
      block
        integer :: local(100)
        local = value * i
        call enter(local, value * i)
      end block
    end do
  end subroutine
end program
