! `default(none)` asks for no clause on a constant, a declared variable or a scalar; `no_create` takes
! a common block; a clause takes the name of a SELECT TYPE; and `data` needs no clause.
module tanks
  implicit none
  type :: vessel
  end type
  type, extends(vessel) :: tank
    real, pointer :: level(:) => null()
  end type
contains
  subroutine top_up(v)
    class(vessel), intent(inout) :: v
    integer :: i
    select type (v)
    type is (tank)
      !$acc parallel loop copyin(v) copyout(v%level)
      do i = 1, 8
        v%level(i) = i
      end do
    end select
  end subroutine
end module

program clause_items
  use tanks
  implicit none
  integer, parameter :: cells = 8, weights(2) = [1, 2]
  integer :: table(cells), depth(cells), salt(cells), i, n, t
  common /ocean/ depth, salt
  !$acc declare create(table)
  type(tank) :: one
  table = 3; n = 2
  !$acc update device(table)
  !$acc parallel loop default(none) copyout(depth)
  rows: do i = 1, cells
    t = table(i) * n
    depth(i) = t + weights(2)
  end do rows
  if (any(depth /= 8)) error stop 'default(none)'

  !$acc data
  if (n /= 2) stop 1
  !$acc data copy(/ocean/)
  !$acc parallel loop no_create(/ocean/)
  do i = 1, cells
    salt(i) = depth(i) * i
  end do
  !$acc end data
  !$acc end data
  if (sum(salt) /= 288) error stop 'no_create'

  allocate (one%level(8))
  call top_up(one)
  if (sum(one%level) /= 36) error stop 'select type'
  deallocate (one%level)
  print '(a)', 'PASS'
end program
