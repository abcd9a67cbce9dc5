! In a construct, flang takes a BLOCK's variable for the outer one of its name.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | FileCheck %s --check-prefix=FLANG
! FLANG: %[[OUTER:.*]]:2 = hlfir.declare %arg0
! FLANG: hlfir.assign %c99_i32 to %[[OUTER]]#0

! The repair keeps names, lines and columns, on continuation lines and after a macro too.
! RUN: acckiln-flang -fc1 -cpp -DONE=1 -emit-hlfir -mmlir --mlir-print-debuginfo -mmlir --mlir-print-local-scope %s -o - | FileCheck %s --implicit-check-not=acckiln_
subroutine hiding_names(n)
  integer :: n
  !$acc data copy(n)
  block
    ! CHECK: %[[INNER:.*]]:2 = hlfir.declare {{.*}}En"{{.*}}hiding_names.f90":[[@LINE+1]]:16)
    integer :: n
    ! CHECK: hlfir.assign %c99_i32 to %[[INNER]]#0{{.*}}hiding_names.f90":[[@LINE+1]]:5)
    n = 99
    ! CHECK: fir.call @_QPshow{{.*}}hiding_names.f90":[[@LINE+2]]:13)
    n = n + ONE + &
      n;    call show(n)
  end block
  !$acc end data
end subroutine
