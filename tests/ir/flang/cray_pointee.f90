! flang gives a Cray pointee no address for a clause, and gives it one again at each use in a construct.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | FileCheck %s --check-prefix=FLANG
! RUN: acckiln-flang -fc1 -emit-hlfir %s -o - | acckiln-opt --acc-repair-flang | FileCheck %s
! FLANG-NOT: PointerAssociate
! FLANG: acc.serial
! FLANG: call @_FortranAPointerAssociate
! CHECK: acc.update dataOperands
! CHECK: call @_FortranAPointerAssociate
! CHECK: acc.serial
! CHECK-NOT: call @_FortranAPointerAssociate
subroutine cray_pointee(address)
  integer :: pointee(9)
  pointer (address, pointee)
  !$acc update device(pointee)
  !$acc serial
  pointee(1) = pointee(2)
  !$acc end serial
end subroutine
