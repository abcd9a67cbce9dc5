! `default(none)` asks for no clause on a constant, a declared variable or a scalar; `no_create` takes
! a common block; a clause takes the name of a SELECT TYPE, an associate name of a pointer and a Cray
! pointee; `declare` takes a string, and holds after an ENTRY; and `data` needs no clause.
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
  integer :: pointee(cells)
  pointer (address, pointee)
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

  allocate (one%level(0:7), source=1.0)
  associate (level => one%level)
    !$acc parallel loop copy(level(0:6))
    do i = 0, 6
      level(i) = level(i) + i
    end do
  end associate
  if (sum(one%level) /= 29) error stop 'an associate name'
  deallocate (one%level)

  address = loc(salt)
  !$acc enter data copyin(pointee)
  !$acc kernels present(salt)
  salt = 1
  !$acc end kernels
  !$acc exit data copyout(pointee)
  !$acc kernels
  pointee = 2 * pointee
  !$acc end kernels
  call halve(address, cells)
  if (sum(salt) /= cells) error stop 'a Cray pointee'

  call measure('abc ', n)
  call add_two(n)
  if (n /= 5) error stop 'declare'
  print '(a)', 'PASS'
end program

subroutine measure(word, n)
  character(*) :: word
  integer :: work(2)
  !$acc declare copyin(word) create(work)
  !$acc serial present(word) copyout(n)
  n = len_trim(word)
  !$acc end serial
  return
  entry add_two(n)
  !$acc kernels present(work)
  work = 1
  n = n + sum(work)
  !$acc end kernels
end subroutine

subroutine halve(address, n)
  integer :: pointee(*)
  pointer (address, pointee)
  !$acc parallel loop copy(pointee(:n))
  do i = 1, n
    pointee(i) = pointee(i) / 2
  end do
end subroutine
