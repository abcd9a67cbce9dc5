! A program that calls no OpenACC routine needs no OpenACC runtime.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | acckiln-opt --pipeline=host-fallback -o %t.mlir
! RUN: flang-22 -fc1 -emit-obj -mrelocation-model pic -O2 %t.mlir -o %t.o && flang-22 %t.o -o %t && %t | grep PASS
program links_alone
  !$acc init
  !$acc set default_async(2) device_num(0)
  !$acc wait
  !$acc shutdown
  print *, 'PASS'
end program
