! library: yes
subroutine step(a, b)
  use state
  use openacc
  implicit none
  integer :: a(50), b(50), i
  !$acc parallel loop present(a, field) create(b)
  do i = 1, 50
    a(i) = a(i) + merge(100, 1, acc_on_device(acc_device_host))
    b(i) = a(i)
    field(i) = 2 * a(i)
  end do
  !$acc serial
  steps = steps + 1
  !$acc end serial
end subroutine
