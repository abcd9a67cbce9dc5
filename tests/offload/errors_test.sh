# Data that is missing stops the program at its line, and the environment chooses the device.
. "$(dirname "$0")/../driver/common.sh"

cat >faults.f90 <<'END'
use openacc
character(20) :: name
real :: a(8)
call get_command_argument(1, name)
print *, 'started'
select case (name)
case ('absent')
  !$acc serial present(a)
  a(1) = 0
  !$acc end serial
case ('partly')
  !$acc enter data copyin(a(1:4))
  !$acc enter data copyin(a(3:6))
case ('update')
  !$acc update self(a)
case ('routine'); call acc_update_device(a)
case ('number'); call acc_set_device_num(1, acc_device_not_host)
case ('apart')
  !$acc enter data copyin(a(1:2))
  !$acc enter data copyin(a(7:8))
  !$acc host_data use_device(a(7:8))
  !$acc end host_data
  !$acc kernels present(a(1:2), a(7:8))
  a(1:2) = a(7:8)
  a(7:8) = a(2:1:-1)
  !$acc end kernels
case ('twice')
  do i = 1, 2
    !$acc serial copyout(a) async(7)
    a = 1
    !$acc end serial
    !$acc wait
  end do
case ('half')
  !$acc enter data copyin(a(1:4))
  do i = 1, 2
    !$acc serial
    a(i) = 1
    !$acc end serial
  end do
case ('visible')
  !$acc data copy(a(1:4))
  !$acc serial
  a(1) = 1
  !$acc end serial
  !$acc end data
case ('resize')
  block
    real, allocatable :: b(:)
    !$acc kernels
    b = 0
    !$acc end kernels
  end block
end select
print '(a,i0)', 'type ', acc_get_device_type()
end
END
is_silent acckiln-flang --offload-arch=emu faults.f90

reports() {
    message=$1
    shift
    fails "$@"
    says "^OpenACC error $message"
    says started
}

reports "at .*faults.f90:8: 'a' is not present" ./a.out absent
reports "at .*faults.f90:13: 'a\(3:6\)' is only partly present" ./a.out partly
reports "at .*faults.f90:15: 'a' is not present" ./a.out update
reports 'in acc_update_device: the data of 32 bytes at .* is not present' ./a.out routine
reports 'in acc_set_device_num: no device number 1' ./a.out number
reports "at .*faults.f90:2[345]: 'a\(1:2\)' is on the device in parts that lie apart" ./a.out apart

fails env ACC_DEVICE_TYPE=host ./a.out resize
says "faults.f90:[0-9]+.: 'b' is not allocated with the size"

succeeds ./a.out half
says "^OpenACC warning at .*faults.f90:3[79]: only part of 'a' is on the device"
succeeds ./a.out visible
! grep warning out || fail 'a section in a visible clause needs no warning'

has_type() {
    expected=$1
    shift
    succeeds env "$@"
    says "^type $expected$"
}

has_type 3 ./a.out
has_type 3 ACC_DEVICE_TYPE=NOT_HOST ACC_DEVICE_NUM=5 ./a.out
has_type 2 ACC_DEVICE_TYPE=host ./a.out absent
reports ".*ACC_DEVICE_TYPE is 'nvidia'.*no code" env ACC_DEVICE_TYPE=nvidia ./a.out twice
reports ".*ACC_DEVICE_TYPE is 'gpu'" env ACC_DEVICE_TYPE=gpu ./a.out twice

succeeds env ACCKILN_TRACE=1 ./a.out twice
[ "$(grep -c 'faults.f90:29: download a, 32 bytes, queue 7$' out)" -eq 2 ] || fail "$(cat out)"
[ "$(grep -c 'faults.f90:29: launch .*, gangs 1x1x1' out)" -eq 2 ] || fail "$(cat out)"
succeeds env ACCKILN_TRACE=summary ./a.out twice
says ' 2 +64  download a at .*faults.f90:29$'

# With no GPU in sight, a program for one runs on the host, unless it is told not to.
needs_ptxas
export CUDA_VISIBLE_DEVICES=
is_silent acckiln-flang --offload-arch=sm_80,sm_90 --offload-arch=sm_90 faults.f90
grep -aq '^\.target sm_90' a.out || fail 'no PTX is embedded'
has_type 2 ./a.out absent
reports ".*ACC_DEVICE_TYPE is 'not_host', but there is no such" env ACC_DEVICE_TYPE=not_host ./a.out twice

fails acckiln-flang --offload-arch=gfx90a faults.f90
says gfx90a
succeeds acckiln-flang -c -Minfo=accel --offload-arch=sm_90 faults.f90
says '^.*faults.f90:8:[0-9]+: remark: .*registers'

succeeds acckiln-flang -fc1 -emit-hlfir faults.f90 -o faults.mlir
succeeds acckiln-kernels --arch=emu faults.mlir -o offloaded.mlir
fails acckiln-kernels --arch=emu offloaded.mlir
says 'error: .*has been offloaded already'

# The emulated device shows a missing update.
grep -v 'acc update' "$tests/../programs/interior_section_update.f90" >stale.f90
is_silent acckiln-flang --offload-arch=emu stale.f90
passes env ACC_DEVICE_TYPE=host ./a.out
./a.out >out 2>&1 || true
says FAIL
