! A kernel reaches every section of an array that has a clause, wherever the clause is.
program sections_of_one_array
  use openacc
  implicit none
  type holder
    integer, allocatable :: v(:, :)
    integer, pointer :: view(:)
  end type
  integer, parameter :: n = 50
  integer :: u(n, 4), i, none
  integer, allocatable :: w(:, :)
  integer, target :: store(200)
  integer, allocatable :: one(:), other(:), spare(:)
  integer, pointer :: p(:), q(:), t(:)
  type(holder) :: x

  call reset(u)
  !$acc parallel loop copyin(u(:, 1)) copyout(u(:, 2))
  do i = 1, n
    u(i, 2) = 2 * u(i, 1)
  end do
  call expect(u, 2, 'two clauses of the construct')

  call reset(u)
  !$acc data copyin(u(:, 1)) copyout(u(:, 4))
  !$acc kernels
  u(:, 4) = u(:, 1)
  u(:, 4) = u(:, 4) + u(:, 1)
  !$acc end kernels
  !$acc end data
  call expect(u, 4, 'two clauses of a data construct')

  call reset(u)
  !$acc data copyout(u(:, 3)) async(1)
  !$acc data copyin(u(:, 1)) async(1)
  !$acc serial async(1)
  u(:, 3) = 2 * u(:, 1)
  !$acc end serial
  !$acc end data
  !$acc end data
  !$acc wait
  call expect(u, 3, 'two data constructs')

  call reset(u)
  !$acc data copyin(u(:, 1))
  !$acc parallel loop copyout(u(:, 2))
  do i = 1, n
    u(i, 2) = 2 * u(i, 1)
  end do
  !$acc end data
  call expect(u, 2, 'one of each')

  call reset(u)
  !$acc enter data copyin(u(:, 1))
  !$acc enter data create(u(:, 3))
  !$acc kernels present(u(:, 1), u(:, 3))
  u(:, 3) = u(:, 1)
  u(:, 3) = u(:, 3) + u(n:1:-1, 1) - u(n:1:-1, 1) + u(:, 1)
  !$acc end kernels
  !$acc exit data copyout(u(:, 3)) delete(u(:, 1))
  call expect(u, 3, 'sections that were entered one by one')

  allocate(w(n, 4))
  call reset(w)
  !$acc enter data copyin(w(:, 1))
  !$acc enter data create(w(:, 2))
  call double(w, 2)
  !$acc exit data delete(w(:, 1))
  !$acc exit data copyout(w(:, 2))
  call expect(w, 2, 'in another procedure')

  call reset(w)
  !$acc enter data copyin(w(:, 1))
  !$acc enter data copyin(w(:, 3))
  call double(w, 2)
  !$acc exit data delete(w(:, 1), w(:, 3))
  call expect(w, 2, 'an implicit clause, between two sections')

  call reset(u)
  !$acc enter data copyin(u(:, 1:2))
  !$acc enter data copyin(u(:, 3:4))
  if (.not. acc_is_present(u)) error stop 'halves that make a whole'
  !$acc parallel loop present(u)
  do i = 1, n
    u(i, 4) = 2 * u(i, 1)
  end do
  !$acc update self(u(:, 2:4))
  call expect(u, 4, 'explicit clauses on two halves')
  !$acc exit data delete(u)

  call reset(w)
  none = 0
  !$acc parallel loop copy(w(1:none, 3)) copyin(w(:, 1)) copyout(w(:, 2))
  do i = 1, n
    w(i, 2) = 2 * w(i, 1)
  end do
  call expect(w, 2, 'an empty section first')

  call reset(w)
  !$acc data copyin(w(:, 1)) copyout(w(:, 2)) if(none > 0)
  !$acc parallel loop
  do i = 1, n
    w(i, 2) = 2 * w(i, 1)
  end do
  !$acc end data
  call expect(w, 2, 'a data construct that does not run')

  call reset(u)
  !$acc data copy(u(1:2, :))
  !$acc parallel loop copy(u(3:3, :))
  do i = 1, 4
    u(3, i) = u(1, i) + u(2, i) + u(3, i)
  end do
  !$acc end data
  if (any(u(3, :) /= [6, -3, -3, -3]) .or. u(4, 1) /= 4) error stop 'rows'

  call reset(u)
  call assumed_size(u)
  call expect(u, 3, 'an assumed size')

  allocate(x%v(n, 4))
  call reset(x%v)
  !$acc enter data copyin(x)
  !$acc enter data copyin(x%v(:, 1))
  !$acc enter data create(x%v(:, 2))
  call double_component(x)
  !$acc exit data copyout(x%v(:, 2)) delete(x%v(:, 1))
  !$acc exit data delete(x)
  call expect(x%v, 2, 'an attached component')

  store = 1
  x%view => store(1:10)
  !$acc data copyin(x) copy(x%view)
  !$acc data copy(store(11:20))
  call add_halves(store)
  call bump_view(x)
  !$acc end data
  !$acc end data
  if (any(store(1:10) /= 3) .or. any(store(11:) /= 1)) error stop 'a pointer to one section'

  store = 0
  p => store(1:100)
  q => store(101:200)
  !$acc data copy(p(51:100), q(1:40))
  t => p
  p => q
  q => t
  !$acc parallel loop
  do i = 1, 40
    p(i) = i
    q(i + 50) = -i
  end do
  !$acc end data
  if (store(140) /= 40 .or. store(90) /= -40) error stop 'pointers that have changed places'

  allocate(one(100), other(20), source=0)
  !$acc data copy(one(61:100), other(1:10))
  call move_alloc(one, spare)
  call move_alloc(other, one)
  call move_alloc(spare, other)
  !$acc kernels
  one(1:10) = 1
  other(61:100) = 2
  !$acc end kernels
  !$acc end data
  if (sum(one) /= 10 .or. sum(other) /= 80) error stop 'allocatables that have changed places'
  print '(a)', 'PASS'
contains
  subroutine reset(a)
    integer :: a(n, 4)
    a = -1
    a(:, 1) = [(i, i = 1, n)]
  end subroutine

  subroutine expect(a, column, what)
    integer :: a(n, 4), column
    character(*) :: what
    if (any(a(:, column) /= 2 * a(:, 1)) .or. count(a == -1) /= 2 * n) error stop what
  end subroutine

  subroutine double(a, column)
    integer :: a(:, :), column, j
    !$acc parallel loop default(present)
    do j = 1, n
      a(j, column) = 2 * a(j, 1)
    end do
  end subroutine

  subroutine assumed_size(a)
    integer :: a(n, *), j
    !$acc data copyin(a(:, 1:1))
    !$acc data copyout(a(:, 3:3))
    !$acc parallel loop
    do j = 1, n
      a(j, 3) = 2 * a(j, 1)
    end do
    !$acc end data
    !$acc end data
  end subroutine

  subroutine double_component(y)
    type(holder) :: y
    !$acc serial present(y)
    y%v(:, 2) = 2 * y%v(:, 1)
    !$acc end serial
  end subroutine

  subroutine add_halves(a)
    integer :: a(20)
    !$acc kernels
    a(1:10) = a(1:10) + a(11:20)
    !$acc end kernels
  end subroutine

  subroutine bump_view(y)
    type(holder) :: y
    !$acc serial present(y)
    y%view(:) = y%view + 1
    !$acc end serial
  end subroutine
end program
