program queues
  use openacc
  implicit none
  integer(acc_handle_kind) :: initial, pending(3) = [acc_async_sync, 5, 6]

  initial = acc_get_default_async()
  call check(initial >= 0)
  call acc_set_default_async(4)
  call acc_set_default_async(acc_async_noval)
  call check(acc_get_default_async() == 4)
  call acc_set_default_async(acc_async_default)
  call check(acc_get_default_async() == initial)

  call acc_wait(1)
  call acc_wait_device(acc_async_noval, 0)
  call acc_wait_async(1, 2)
  call acc_wait_device_async(1, 2, 0)
  call acc_wait_all()
  call acc_wait_all_device(0)
  call acc_wait_all_async(acc_async_sync)
  call acc_wait_all_device_async(3, 0)
  call acc_async_wait(1)
  call acc_async_wait_all()
  call check(acc_async_test(1) .eqv. .true.)
  call check(acc_async_test_device(1, 0))
  call check(acc_async_test_all())
  call check(acc_async_test_all_device(0))

  call check(acc_wait_any(3, pending) == 2)
  pending(2) = acc_async_sync
  call check(acc_wait_any_device(3, pending, 0) == 3)
  call check(acc_wait_any(2, pending) == -1)
  call check(acc_wait_any(0, pending) == -1)
contains
  include 'check.inc'
end program queues
