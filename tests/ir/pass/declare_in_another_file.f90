! flang's IR does not show a declare in a module that was compiled on its own.
! RUN: mkdir %t && cd %t && acckiln-flang -cpp -DMODULE -c %s -o tally.o
! RUN: acckiln-flang -cpp %s tally.o -o plain && ./plain | grep PASS
! RUN: ACCKILN_PIPELINE=device,host-fallback acckiln-flang -cpp %s tally.o -o mapped && ./mapped | grep PASS
#ifdef MODULE
module tally
  integer :: count = 1
  !$acc declare copyin(count)
end module
#else
program declare_in_another_file
  use tally
  !$acc serial
  count = count + 1
  !$acc end serial
  !$acc update self(count)
  if (count == 2) print *, 'PASS'
end program
#endif
