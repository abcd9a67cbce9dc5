! flang's code has two names for a scalar with an associate name, and for a variable that a combined
! construct has both a data clause and a private clause for.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o %t.mlir && FileCheck %s --check-prefixes=BOTH,FLANG <%t.mlir
! RUN: acckiln-opt --acc-repair-flang --acc-repair-flang %t.mlir | FileCheck %s --check-prefixes=BOTH,CHECK

! BOTH:  %[[S:.*]]:2 = hlfir.declare {{.*}}Es"
! BOTH:  %[[T:.*]]:2 = hlfir.declare {{.*}}Et"
! BOTH:  hlfir.assign {{.*}} to %[[S]]#0
! FLANG: hlfir.assign {{.*}} to %[[T]]#0
! CHECK: hlfir.assign {{.*}} to %[[S]]#0
subroutine scalar(s)
  associate (t => s)
    !$acc serial
    s = 1
    t = 2
    !$acc end serial
  end associate
end subroutine

! BOTH:  acc.parallel
! BOTH:  %[[MAPPED:.*]]:2 = hlfir.declare {{.*}}Ev"
! BOTH:  %[[COPY:.*]]:2 = hlfir.declare {{.*}}Ev"
! FLANG: hlfir.designate %[[MAPPED]]#0
! CHECK: hlfir.designate %[[COPY]]#0
subroutine combined(v)
  real :: v(4)
  !$acc parallel loop present(v) private(v)
  do i = 1, 4
    v(i) = 0
  end do
end subroutine
