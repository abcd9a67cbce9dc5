! What a file compiled without --offload-arch cannot do for a device is an error that names the option.
! RUN: mkdir %t && cd %t && acckiln-flang -cpp -DPLAIN -c %s -o plain.o
! RUN: not acckiln-flang -cpp -DROUTINE --offload-arch=emu %s plain.o 2>&1 | grep 'acc_routine:.*--offload-arch'
! RUN: acckiln-flang -cpp --offload-arch=emu %s plain.o -o program
! RUN: not ./program 2>&1 | grep "plain_files.f90:14: .*compiled without --offload-arch"
! RUN: ACC_DEVICE_TYPE=host ./program | grep PASS
#ifdef PLAIN
subroutine set(x)
  !$acc routine seq
  x = 1
end subroutine
subroutine expose(a)
  real :: a(4)
  !$acc host_data use_device(a)
  call set(a(1))
  !$acc end host_data
end subroutine
#else
program main
  !$acc routine(set) seq
  external set
  real :: a(4)
#ifdef ROUTINE
  !$acc serial
  call set(a(1))
  !$acc end serial
#endif
  !$acc data create(a)
  call expose(a)
  !$acc end data
  if (a(1) == 1) print *, 'PASS'
end program
#endif
