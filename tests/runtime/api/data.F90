#define EACH_FORM(action, action_async) \
  call action(grid); call action(grid(1, 1), 48); call action(grid, 48_8); \
  call action_async(record, 1); call action_async(grid(:, 2), 12, 1); \
  call action_async(text, 5_8, acc_async_noval)

program data
  use iso_c_binding
  use openacc
  implicit none
  type holder
    real, pointer :: member(:, :)
  end type holder
  real, target :: grid(3, 4), copy(3, 4)
  real, allocatable :: absent(:)
  type(holder) :: record
  character(5) :: text
  type(c_ptr) :: first, second
  integer :: i

  grid = reshape([(real(i), i = 1, 12)], shape(grid))
  record%member => grid
  EACH_FORM(acc_copyin, acc_copyin_async)
  EACH_FORM(acc_create, acc_create_async)
  EACH_FORM(acc_update_device, acc_update_device_async)
  EACH_FORM(acc_update_self, acc_update_self_async)
  call acc_pcopyin(grid)
  call acc_present_or_copyin(grid, 48)
  call acc_pcreate(grid, 48_8)
  call acc_present_or_create(absent)
  call acc_attach(record%member)
  call acc_attach_async(record%member, 1)
  call acc_detach(record%member)
  call acc_detach_async(record%member, 1)
  call acc_detach_finalize(record%member)
  call acc_detach_finalize_async(record%member, 1)
  EACH_FORM(acc_copyout, acc_copyout_async)
  EACH_FORM(acc_copyout_finalize, acc_copyout_finalize_async)
  EACH_FORM(acc_delete, acc_delete_async)
  EACH_FORM(acc_delete_finalize, acc_delete_finalize_async)
  call check(sum(grid) == 78 .and. associated(record%member, grid))

  call check(acc_is_present(grid) .and. acc_is_present(i, 4) .and. acc_is_present(grid, 0_8))
  call check(.not. acc_is_present(absent))
  call check(c_associated(acc_deviceptr(grid), c_loc(grid)))
  call check(c_associated(acc_hostptr(c_loc(grid)), c_loc(grid)))
  call acc_map_data(grid, c_loc(grid), c_sizeof(grid))
  call acc_unmap_data(grid)

  call check(.not. c_associated(acc_malloc(0_c_size_t)))
  first = acc_malloc(c_sizeof(grid))
  second = acc_malloc(c_sizeof(grid))
  call acc_memcpy_to_device(first, grid, c_sizeof(grid))
  call acc_memcpy_device(second, first, c_sizeof(grid))
  call acc_memcpy_from_device(copy, second, c_sizeof(grid))
  call check(all(copy == grid))
  call acc_memcpy_to_device_async(first, grid(1, 4), 12_c_size_t, 1)
  call acc_memcpy_device_async(second, first, 12_c_size_t, 1)
  call acc_memcpy_from_device_async(copy, second, 8_c_size_t, 1)
  call check(all(copy(:, 1) == [10, 11, 3]))
  call acc_free(first)
  call acc_free(second)

  call acc_memcpy_d2d(copy, grid(:, 2), 8, 0, 0)
  call check(all(copy(:, 1) == [4, 5, 3]))
  call acc_memcpy_d2d_async(copy, grid, 48_8, 0, 0, 1)
  call check(all(copy == grid))
contains
  include 'check.inc'
end program data
