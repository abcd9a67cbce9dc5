! The runtime API and the directives for devices and queues, on a device with memory of its own.
program api
  use iso_c_binding
  use openacc
  implicit none
  integer, parameter :: n = 64
  integer, target :: a(n), b(n)
  integer, pointer :: raw(:)
  integer :: i, kind, total
  integer(8) :: free
  type(c_ptr) :: memory
  logical :: on_host

  kind = acc_get_device_type()
  call check(acc_get_num_devices(acc_device_not_host) >= 1, 'a device')
  call check(acc_get_property(0, kind, acc_property_shared_memory_support) == 0, 'its own memory')
  free = acc_get_property(0, kind, acc_property_free_memory)

  a = 1
  call acc_copyin(a)
  call check(acc_get_property(0, kind, acc_property_free_memory) <= free, 'free memory')
  call check(acc_is_present(a(2:5)) .and. .not. acc_is_present(b), 'acc_is_present')
  call check(.not. c_associated(acc_deviceptr(a), c_loc(a)), 'acc_deviceptr')
  call check(c_associated(acc_hostptr(acc_deviceptr(a(3:))), c_loc(a(3))), 'acc_hostptr')
  !$acc host_data use_device(a)
  call increase(a)
  !$acc end host_data
  call acc_update_self(a, 8)
  call check(all(a(1:3) == [2, 2, 1]), 'deviceptr, and an update of some bytes')
  call acc_copyout(a)

  memory = acc_malloc(4_c_size_t * n)
  call acc_memcpy_to_device(memory, a, 4_c_size_t * n)
  call c_f_pointer(memory, raw, [n])
  call increase(raw)
  call acc_map_data(b, memory, 4_c_size_t * n)
  !$acc update self(b)
  call acc_unmap_data(b)
  call check(all(b == 3) .and. .not. acc_is_present(b), 'acc_map_data')
  call acc_free(memory)

  !$acc enter data copyin(a) async(1)
  !$acc parallel loop async(1)
  do i = 1, n
    a(i) = a(i) * 5
  end do
  !$acc set default_async(2)
  !$acc parallel loop async wait(1)
  do i = 1, n
    a(i) = a(i) + 1
  end do
  !$acc wait(2) async(3)
  !$acc exit data copyout(a) async(3)
  do while (.not. acc_async_test(3))
  end do
  call check(all(a == 11), 'queues wait for each other')

  total = 1
  !$acc data copy(b)
  !$acc kernels async(1)
  total = total + 1
  !$acc end kernels
  do i = 1, 3
    !$acc kernels async(1)
    b(i) = total * i
    b(11:20) = 0
    b(21:30) = b(11:20) + total
    !$acc end kernels
  end do
  !$acc wait
  !$acc end data
  call check(all(b(1:3) == [2, 4, 6]) .and. b(30) == 2, 'the scalars of queued kernels')

  !$acc enter data copyin(a)
  !$acc serial self copyout(on_host)
  on_host = acc_on_device(acc_device_host)
  !$acc end serial
  call check(on_host, 'self')
  !$acc set device_type(host)
  !$acc kernels
  a = 12
  !$acc end kernels
  call check(all(a == 12) .and. acc_is_present(b), 'the host as the current device')
  call acc_set_device_type(kind)
  !$acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host) .or. a(1) /= 11
  !$acc end serial
  call check(.not. on_host, 'the device keeps its data meanwhile')

  !$acc shutdown
  !$acc init
  call check(.not. acc_is_present(a), 'shutdown')
  !$acc kernels
  a = a + 1
  !$acc end kernels
  call check(all(a == 13), 'kernels are loaded again')
  print *, 'PASS'
contains
  subroutine increase(x)
    integer :: x(n), j
    !$acc parallel loop deviceptr(x)
    do j = 1, n
      x(j) = x(j) + 1
    end do
  end subroutine

  include 'check.inc'
end program
