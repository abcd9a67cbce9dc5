# Several GPUs, as a mock driver shows them.
. "$(dirname "$0")/mock.sh"

cat >gpus.f90 <<'END'
use openacc
integer :: a(4), b(4), first
first = acc_get_device_num(acc_device_nvidia)
print '(3(i0,1x))', acc_get_device_type(), acc_get_num_devices(acc_device_not_host), first
a = 1; b = 2
!$acc enter data copyin(a)
call acc_set_device_num(1 - first, acc_device_nvidia)
if (acc_is_present(a)) stop 1
!$acc data copy(b)
call acc_memcpy_d2d(b, a, 16, 1 - first, first)
!$acc set device_num(first)
do i = 1, 3
  !$acc parallel loop present(a)
  do j = 1, 4
    a(j) = i
  end do
end do
!$acc end data
if (any(b /= 1) .or. .not. acc_is_present(a)) stop 2
!$acc set device_num(1 - first)
!$acc set device_num(-1)
if (acc_get_device_num(acc_device_nvidia) /= first) stop 3
call acc_set_device_num(1 - first, acc_device_nvidia)
call acc_set_device_num(-2, acc_device_nvidia)
if (acc_get_device_num(acc_device_nvidia) /= first) stop 4
! With no type, a number is for every type.
call acc_set_device_type(acc_device_host)
!$acc set device_num(1 - first)
if (acc_get_device_type() /= acc_device_host) stop 5
if (acc_get_device_num(acc_device_nvidia) /= 1 - first) stop 6
call acc_set_device_num(first, acc_device_none)
if (acc_get_device_num(acc_device_nvidia) /= first) stop 7
if (acc_get_device_num(acc_device_radeon) == -1) print *, 'PASS'
end
END
is_silent acckiln-flang --offload-arch=sm_80,emu gpus.f90
passes with_mock ACCKILN_TRACE=summary ./a.out
says '^4 2 0 *$'
# The launches on present data have moved nothing.
says ' 3 +0  launch '
[ "$(grep -c ' upload .*gpus.f90' out)" -eq 2 ] || fail "$(cat out)"
passes with_mock ACC_DEVICE_NUM=3 ./a.out
says '^4 2 1 *$'

# A CUDA library that is called next finds the chosen GPU's context.
cat >current.f90 <<'END'
use openacc
interface
  integer function mock_current_gpu() bind(c)
  end function
  subroutine library_chooses(context) bind(c, name='cuCtxSetCurrent')
    integer(8), value :: context
  end subroutine
end interface
integer :: a(4), b(4)
call acc_set_device_type(acc_device_nvidia)
if (mock_current_gpu() /= -1) stop 6
call acc_set_device_num(1, acc_device_nvidia)
if (mock_current_gpu() /= 1) stop 1
!$acc enter data create(a, b)
!$acc set device_num(0)
if (mock_current_gpu() /= 0) stop 2
!$acc enter data create(a, b)
call acc_memcpy_d2d(b, a, 16, 1, 0)
if (mock_current_gpu() /= 0) stop 3
call acc_set_device_num(1, acc_device_nvidia)
call library_chooses(0_8)
!$acc host_data use_device(a)
if (mock_current_gpu() /= 1) stop 4
!$acc end host_data
call acc_shutdown_device(0, acc_device_nvidia)
if (mock_current_gpu() /= 1) stop 5
!$acc data copy(i)
call library_chooses(0_8)
!$acc end data
call library_chooses(0_8)
!$acc update self(a)
print *, 'PASS'
end
END
succeeds acckiln-flang --offload-arch=compute_80 current.f90 "$mock/libcuda.so.1"
passes with_mock ./a.out
