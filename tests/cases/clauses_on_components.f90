! A kernel finds the components that have clauses, however it names them, and the rest of the record.
module kinds
  implicit none
  type fields
    integer :: n = 50
    integer :: a(50), b(0:49), total = 0
  end type
  type patch
    integer :: shift = 1
    integer, allocatable :: v(:)
    integer, pointer :: p(:) => null()
  end type
  type level
    type(patch) :: fixed(2)
    type(patch), allocatable :: patches(:)
    type(patch), pointer :: current => null()
  end type
  type(patch) :: shared
contains
  integer function from_module(i)
    !$acc routine seq
    integer, value :: i
    from_module = shared%v(i) + shared%shift
  end function

  subroutine add_shift(item, i)
    !$acc routine seq
    type(patch) :: item
    integer, value :: i
    item%v(i) = item%v(i) + item%shift
  end subroutine
end module

program clauses_on_components
  use kinds
  implicit none
  type(fields) :: x, many(3)
  type(patch) :: b(3)
  type(level), allocatable :: mesh
  integer :: i, k

  x%a = 0
  x%b = 3
  !$acc data copy(x%a) copyin(x%b)
  !$acc parallel loop
  do i = 1, x%n
    x%a(i) = x%b(i - 1) + i
  end do
  !$acc serial default(present)
  x%total = sum(x%a)
  !$acc end serial
  !$acc end data
  if (x%a(50) /= 53 .or. x%total /= 1425) error stop 'components of fixed size'

  !$acc data copy(x%a(11:20), x%total)
  !$acc kernels
  x%a(11:20) = x%b(0:9)
  x%total = sum(x%a(11:20))
  !$acc end kernels
  !$acc end data
  if (any(x%a(10:11) /= [13, 3]) .or. x%total /= 30) error stop 'a section of one, and a scalar'

  !$acc data copy(x%a)
  do k = 1, 3
    !$acc parallel loop async(1)
    do i = 1, 50
      x%a(i) = k
    end do
    x%total = k
  end do
  !$acc wait
  !$acc end data
  if (any(x%a /= 3) .or. x%total /= 3) error stop 'the host keeps the other components'

  !$acc enter data copyin(x%b)
  call accumulate(x)
  !$acc exit data copyout(x%b)
  if (any(x%b /= 6)) error stop 'one that the caller has entered'

  do k = 1, 3
    many(k)%b = k
    !$acc data copyout(many(k)%a)
    !$acc parallel loop
    do i = 1, 50
      many(k)%a(i) = many(k)%b(i - 1) * i
    end do
    !$acc end data
  end do
  if (any(many%a(50) /= [50, 100, 150])) error stop 'of an element'

  do k = 1, 3
    allocate(b(k)%v(30), b(k)%p(30), source=k)
    !$acc data copy(b(k)%v) copyin(b(k)%p) async(k)
    !$acc parallel loop default(present) async(k)
    do i = 1, 30
      b(k)%v(i) = b(k)%v(i) + b(k)%p(i) + i
    end do
    !$acc end data
  end do
  !$acc wait
  if (any([(b(k)%v(30), k = 1, 3)] /= [32, 34, 36])) error stop 'descriptors in an element'

  !$acc data copy(b(1)%v(2:3), b(3)%v)
  !$acc parallel loop
  do k = 1, 3, 2
    b(k)%v(2) = -k
    call add_shift(b(k), 2)
  end do
  !$acc end data
  if (any([(b(k)%v(2), k = 1, 3)] /= [0, 6, -2])) error stop 'an element that the kernel chooses'

  !$acc kernels
  do k = 1, 3
    b(k)%v(1) = 10 * k
  end do
  !$acc end kernels
  if (any([(b(k)%v(1), k = 1, 3)] /= [10, 20, 30])) error stop 'elements with no clause'

  allocate(mesh)
  allocate(mesh%patches(2), mesh%current)
  allocate(mesh%patches(2)%v(4), mesh%fixed(2)%v(4), mesh%current%v(4), source=1)
  !$acc data copy(mesh%patches(2)%v, mesh%fixed(2)%v) copyin(mesh%current%v)
  !$acc parallel loop
  do i = 1, 4
    mesh%patches(2)%v(i) = mesh%current%v(i) + mesh%current%shift
    mesh%fixed(2)%v(i) = i
  end do
  !$acc end data
  if (any(mesh%patches(2)%v /= 2) .or. mesh%fixed(2)%v(4) /= 4) error stop 'several levels'

  !$acc data copy(b(2)%v)
  associate (item => b(2))
    !$acc parallel loop
    do i = 1, 30
      call add_shift(item, i)
    end do
  end associate
  call through_class(b(2))
  !$acc end data
  if (b(2)%v(1) /= 42) error stop 'under other names'

  shared%p => b(3)%p
  !$acc data copy(shared%p) if(k < 0)
  !$acc kernels
  shared%p(:) = 8
  !$acc end kernels
  !$acc end data
  if (any(b(3)%p /= 8)) error stop 'a data construct that does not run'
  nullify(shared%p)

  shared%v = [5, 6]
  !$acc data copyin(shared%v)
  !$acc serial copyout(k)
  k = from_module(2)
  !$acc end serial
  !$acc end data
  if (k /= 7) error stop 'of a record that only a routine names'

  call strided(many(1:3:2))
  if (any(many%a(1) /= [1, 2, 9])) error stop 'of an element of a strided array'
  call if_there()
  call if_there(b(1))
  if (b(1)%v(1) /= 11) error stop 'of an optional record'
  print '(a)', 'PASS'
contains
  subroutine strided(y)
    type(fields) :: y(:)
    !$acc data copy(y(2)%a)
    !$acc serial
    y(2)%a(1) = y(1)%b(0) + y(2)%a(1) + y(2)%b(49) + 2
    !$acc end serial
    !$acc end data
  end subroutine

  subroutine if_there(item)
    type(patch), optional :: item
    !$acc data copy(item%v) if(present(item))
    !$acc serial
    if (present(item)) item%v(1) = item%v(1) + 1
    !$acc end serial
    !$acc end data
  end subroutine

  subroutine accumulate(y)
    type(fields) :: y
    integer :: j
    !$acc parallel loop
    do j = 1, y%n
      y%b(j - 1) = y%b(j - 1) + y%a(j)
    end do
  end subroutine

  subroutine through_class(item)
    class(patch) :: item
    !$acc kernels
    item%v(:) = 2 * item%v
    !$acc end kernels
  end subroutine
end program
