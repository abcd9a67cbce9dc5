! The regions and directives of a file compiled without --offload-arch work on the device's data.
! devices: emu
program main
  use plain
  implicit none
  integer, parameter :: ones(50) = 1
  integer :: a(50), m(3, 3), total, i
  type(grid) :: g
  type(grid), pointer :: nowhere => null()
  a = 1
  total = 0
  !$acc data copy(a, total) copyin(ones)
  !$acc kernels async(1)
  a = a + 1
  !$acc end kernels
  call add_with_no_clause(a, ones, total)
  call double(a, 50)
  if (any(a /= 1) .or. total /= 0) error stop "the host's values"
  call on_host_data(a, nowhere)
  if (any(a /= -1)) error stop 'false if'
  !$acc kernels
  a = a + 1
  !$acc end kernels
  !$acc end data
  if (any(a /= 7) .or. total /= 50) error stop 'regions'
  call double(a, 50)
  if (any(a /= 14) .or. on_its_own(10) /= 55) error stop 'data that is not present'

  g%cells = [1, 2, 3, 4]
  m = 0
  !$acc enter data copyin(g, g%cells, m, a)
  !$acc serial
  table = 10
  !$acc end serial
  call fill_through_pointers(g)
  !$acc exit data copyout(g%cells)
  if (any(g%cells /= [20, 30, 40, 50])) error stop 'components and routines'

  !$acc parallel loop async(2)
  do i = 1, 3
    m(:, i) = i
    a(i) = 0
  end do
  call fetch_and_release(m, a)
  if (any(m(2, :) /= [1, 2, 3]) .or. sum(m) /= 6 .or. sum(a) /= 14 * 47) error stop 'directives'
  print '(a)', 'PASS'
end program
