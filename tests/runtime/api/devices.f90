program devices
  use openacc
  implicit none
  integer(acc_device_kind) :: type
  integer(acc_device_property_kind) :: property
  character(10) :: text
  character(2) :: short

  call check(openacc_version == 202211)
  call check(acc_get_num_devices(acc_device_host) == 1)
  call check(acc_get_num_devices(acc_device_default) == 1)
  call check(acc_get_num_devices(acc_device_not_host) == 0)
  call check(acc_get_num_devices(acc_device_nvidia) == 0)

  call acc_init(acc_device_default)
  call acc_shutdown(acc_device_host)
  call acc_init_device(0, acc_device_host)
  call acc_set_device_type(acc_device_host)
  call acc_set_device_num(-1, acc_device_none)
  type = acc_get_device_type()
  call check(type == acc_device_host .and. acc_get_device_num(type) == 0)
  call check(acc_get_device_num(acc_device_nvidia) == -1)
  call check(acc_on_device(type) .and. .not. acc_on_device(acc_device_not_host))

  property = acc_property_shared_memory_support
  call check(acc_get_property(7, acc_device_current, property) == 1)
  call check(acc_get_property(0, type, acc_property_name) == 0)
  text = repeat('x', len(text))
  call acc_get_property_string(0, type, acc_property_name, text)
  call check(text == 'host')
  call acc_get_property_string(0, type, acc_property_name, short)
  call check(short == 'ho')
  call acc_get_property_string(0, type, acc_property_memory, text)
  call check(text == '')
  call acc_shutdown_device(0, type)
contains
  include 'check.inc'
end program devices
