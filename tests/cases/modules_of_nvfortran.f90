! accel_lib, c_devptr and the memory inquiries exist, and the data routines take an element of any
! array and integers of any kind.
program main
  use iso_c_binding
  use, intrinsic :: accel_lib
  implicit none
  real, pointer :: values(:)
  real :: mirror(8), back(2, 6)
  type(c_devptr) :: place
  integer(8) :: before
  allocate (values(10))
  values = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
  back = 0
  !$acc data copyout(mirror)
  !$acc host_data use_device(mirror)
  place = c_devloc(mirror)
  !$acc end host_data
  if (.not. c_associated(place, acc_deviceptr(mirror))) error stop 'c_devloc'
  call acc_memcpy_to_device(place, values(3), 32)
  !$acc host_data use_device(mirror)
  place = c_devloc(mirror(5))
  !$acc end host_data
  call fetch(back)
  call acc_update_host(mirror(2), 4)
  if (mirror(2) /= 4) error stop 'acc_update_host'
  !$acc end data
  if (any(mirror /= values(3:)) .or. any(back(:, 3) /= [9, 10])) error stop 'copies'

  if (acc_get_device_type() /= acc_device_host) then
    before = acc_get_free_memory()
    place = acc_malloc(2**20)
    if (acc_get_free_memory() >= before .or. acc_get_memory() < before) error stop 'memory'
    call acc_free(place)
  end if
  print *, 'PASS'
contains
  subroutine fetch(to)
    real :: to(:, :)
    call acc_memcpy_from_device_async(to(1, 2), place, 16_c_size_t, 1_8)
    call acc_wait(1_2)
  end subroutine
end program
