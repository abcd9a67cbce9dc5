# --offload-arch=multicore: how many threads a region gets, and what tells a program so.
. "$(dirname "$0")/common.sh"
unset ACC_NUM_CORES ACCKILN_LEAST_WORK OMP_THREAD_LIMIT OMP_DYNAMIC OMP_MAX_ACTIVE_LEVELS OMP_NUM_THREADS

cat >team.f90 <<'END'
module team
  use omp_lib
contains
  subroutine note(owners)
    !$acc routine gang
    integer :: owners(:), i
    !$acc loop gang
    do i = 1, size(owners)
      owners(i) = omp_get_num_threads()
    end do
  end subroutine
  ! Its array is on the stack, and larger than the 4 MB that a thread often gets.
  integer function deep(n)
    !$acc routine seq
    integer, volatile :: local(1500000)
    local = n
    deep = local(size(local))
  end function
end module
END
cat >main.f90 <<'END'
program main
  use team
  use openacc
  integer :: owners(50), sizes(7), big(4000000), i, threads
  real :: total, many(100000)
  sizes = 0
  !$acc parallel
  call note(owners)
  !$acc end parallel
  sizes(1) = maxval(owners)
  !$acc parallel if(.false.)
  call note(owners)
  !$acc end parallel
  sizes(2) = maxval(owners)
  !$acc parallel num_gangs(2)
  call note(owners)
  !$acc end parallel
  sizes(3) = maxval(owners)
  !$acc parallel loop device_type(multicore) seq
  do i = 1, 50
    owners(i) = omp_get_num_threads()
  end do
  sizes(4) = maxval(owners)
  call acc_set_device_num(0, acc_get_device_type())
  !$acc parallel loop private(big)
  do i = 1, 7
    big = i
    owners(i) = omp_get_num_threads()*big(size(big))/deep(i)
  end do
  sizes(5) = maxval(owners(:7))

  !$omp parallel num_threads(2) private(total) reduction(+:sizes)
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, 100000
    total = total + 1
  end do
  if (total == 100000) sizes(6) = 1
  !$omp end parallel

  do concurrent (i = 1:size(many))
    many(i) = 1.0/i
  end do
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, size(many)
    total = total + many(i)
  end do
  !$acc parallel loop
  do i = 1, 50
    owners(i) = i
  end do
  print '(6(i0,1x),a,1x,2l1)', sizes(:6), trim(name()), acc_get_device_type() == acc_device_host, &
    acc_on_device(acc_device_multicore)
  print '(a,z8)', 'sum ', total
contains
  character(20) function name()
    call acc_get_property_string(0, acc_device_current, acc_property_name, name)
  end function
end program
END
ulimit -s 8192
is_silent acckiln-flang -O1 -fopenmp -c -acc=multicore team.f90
succeeds acckiln-flang -O1 -fopenmp -c -stdpar=multicore -Minfo=accel main.f90
says 'main.f90:7:9: remark: multicore: each gang is a thread'
says 'main.f90:19:9: remark: multicore: one thread'
is_silent acckiln-flang team.o main.o -o cores

succeeds env ACC_NUM_CORES=7 ./cores
says '^7 1 2 1 7 2 multicore TT$'
mv out first
for _ in 1 2 3 4; do ACC_NUM_CORES=7 ./cores | cmp - first || fail "another sum"; done
succeeds env ACC_NUM_CORES=7 OMP_THREAD_LIMIT=3 KMP_WARNINGS=0 ./cores
says '^3 1 2 1 3 2 '
succeeds env ACC_NUM_CORES=7 ACC_DEVICE_TYPE=host ./cores
says '^1 1 1 1 1 2 host TF$'
succeeds taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" ./cores
says '^1 1 1 1 1 2 multicore TT$'
fails env ACC_NUM_CORES=0 ./cores
says "ACC_NUM_CORES is '0', not a number from 1 to 1024"

succeeds env ACC_NUM_CORES=3 ACCKILN_TRACE=1 ./cores
says 'main.f90:41: launch on the cores, gangs 3x1x1'
says 'main.f90:49: launch on the cores, gangs 1x1x1'

# A gang routine must have been compiled for the cores too, and a program must have code for them.
is_silent acckiln-flang -fopenmp -c team.f90
fails acckiln-flang team.o main.o
grep -q 'note_acc_gang.* for --offload-arch=multicore' out || fail "$(cat out)"
is_silent acckiln-flang -fopenmp team.o main.f90 -o plain
fails env ACC_DEVICE_TYPE=multicore ./plain
says 'no file of this program was compiled with --offload-arch=multicore'

# Beside a device the cores take the host's place. A file for the cores alone keeps it there.
cat >both.f90 <<'END'
program both
  real :: a(100000)
  real, allocatable :: none(:)
  if (command_argument_count() > 0) then
    !$acc kernels
    none = a
    !$acc end kernels
    if (size(none) /= size(a)) error stop
  end if
  !$acc data copyout(a)
  !$acc kernels
  a = 1
  !$acc end kernels
  call double(a, size(a))
  !$acc end data
  if (all(a == 2)) print *, 'PASS'
end program
END
cat >double.f90 <<'END'
subroutine double(a, n)
  real :: a(n)
  !$acc kernels
  a = 2*a
  !$acc end kernels
end subroutine
END
is_silent acckiln-flang --offload-arch=emu,multicore both.f90 double.f90 -o both
export ACC_NUM_CORES=2 ACCKILN_TRACE=1
passes ./both
! grep 'on the cores' out || fail "ran on the cores"
passes env ACC_DEVICE_TYPE=multicore ./both
says 'both.f90:11: launch on the cores, gangs 2x1x1'
says 'double.f90:[34]: launch on the cores, gangs 2x1x1'
passes env ACC_DEVICE_TYPE=multicore ./both misfit
is_silent acckiln-flang -c --offload-arch=multicore double.f90
is_silent acckiln-flang --offload-arch=emu,multicore both.f90 double.o -o both
passes ./both
says 'warning: .*double.f90 has directives'
says 'both.f90:11: launch on the cores'

unset ACCKILN_TRACE
fails acckiln-flang -static --offload-arch=multicore double.o
says 'cannot be linked with -static'
is_silent acckiln-flang both.f90 double.f90 -o plain
! ldd plain | grep libomp || fail "a program with no code for the cores needs OpenMP"
