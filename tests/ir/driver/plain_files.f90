! A file that is compiled without --offload-arch keeps a program off the device, and is named.
! RUN: mkdir %t && cd %t && acckiln-flang -cpp -DPLAIN -fPIC -c %s -o plain.o
! RUN: not acckiln-flang -cpp -DROUTINE --offload-arch=emu %s plain.o 2>&1 | grep 'acc_routine:.*--offload-arch'
! RUN: acckiln-flang -cpp --offload-arch=emu %s plain.o -o program
! RUN: ./program 2>log | grep PASS && grep 'warning: .* plain_files.f90 .*without --offload-arch' log
! RUN: ACC_DEVICE_TYPE=emu not ./program 2>&1 | grep 'error.* plain_files.f90 .*without --offload-arch'
! RUN: ACC_DEVICE_TYPE=host ./program 2>log | grep PASS && cmp log /dev/null
! RUN: acckiln-flang -shared plain.o -o libplain.so
! RUN: acckiln-flang -cpp --offload-arch=emu %s "$PWD/libplain.so" -o program && ./program | grep PASS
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
