! flang gives a Cray pointee no address for a clause.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | not grep PointerAssociate
subroutine cray_pointee(address)
  integer :: pointee(9)
  pointer (address, pointee)
  !$acc update device(pointee)
end subroutine
