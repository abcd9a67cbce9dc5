! flang's internal procedures take the address of their host's saved variables, not of any copy.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o %t.mlir && FileCheck %s --check-prefix=FLANG <%t.mlir
! RUN: acckiln-opt --acc-repair-flang --acc-repair-flang %t.mlir | FileCheck %s
! FLANG: func.func private @_QFhostPscaled()
! FLANG: fir.address_of(@_QFhostEi)

! What no construct has a copy of stays as it is.
! CHECK: fir.call @_QFhostPscaled(%{{.*}}) {{.*}} : (!fir.ref<tuple<!fir.ref<i32>>>) -> i32
! CHECK: func.func private @_QFhostPscaled(%{{.*}}: !fir.ref<tuple<!fir.ref<i32>>>)
! CHECK-NOT: fir.address_of(@_QFhostEi)
! CHECK: fir.address_of(@_QFhostEfactor)
! CHECK-NOT: fir.address_of(@_QFhostEi)
subroutine host(a)
  integer :: a(9)
  integer, save :: i, factor = 2
  !$acc parallel loop
  do i = 1, 9
    a(i) = scaled()
  end do
contains
  integer function scaled()
    scaled = factor * i
  end function
end subroutine
