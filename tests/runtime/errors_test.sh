# The error conditions of the specification, and the environment variables.
. "$(dirname "$0")/../driver/common.sh"

cat >calls.f90 <<'END'
use iso_c_binding
use openacc
character(20) :: name
real, target :: a(4), b(4)
call get_command_argument(1, name)
print *, 'started'
select case (name)
case ('type'); call acc_init(acc_device_nvidia)
case ('number'); call acc_set_device_num(1, acc_device_host)
case ('queue'); call acc_wait(-7)
case ('bytes'); call acc_copyin(a, -1)
case ('null'); call acc_memcpy_to_device(c_null_ptr, a, 4_c_size_t)
case ('map'); call acc_map_data(a, c_loc(b), 16_c_size_t)
case ('select'); call acc_set_device_type(acc_device_host)
end select
if (acc_get_device_type() == acc_device_host) print *, 'PASS'
end
END
is_silent acckiln-flang calls.f90

reports() {
    message=$1
    shift
    fails "$@"
    says "^OpenACC error in $message"
    says started
}

reports 'acc_init: no device of type acc_device_nvidia' ./a.out type
reports 'acc_set_device_num: no device number 1' ./a.out number
reports 'acc_wait: -7 is not a valid async value' ./a.out queue
reports 'acc_copyin: the byte count -1 is negative' ./a.out bytes
reports 'acc_memcpy_to_device: null pointer' ./a.out null
reports 'acc_map_data: .* another address' ./a.out map

passes env ACC_DEVICE_TYPE=' Host ' ACC_DEVICE_NUM=' 0' ./a.out
passes env ACC_DEVICE_TYPE= ACC_DEVICE_NUM=3 ./a.out
passes env ACC_DEVICE_TYPE=nvidia ./a.out select
reports ".*ACC_DEVICE_TYPE is 'nvidia'" env ACC_DEVICE_TYPE=nvidia ./a.out
reports ".*ACC_DEVICE_NUM is '-1'" env ACC_DEVICE_NUM=-1 ./a.out
