! RUN: acckiln-flang -fc1 -emit-hlfir -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --acc-lower-threads %t.mlir -o %t.before 2>/dev/null
! RUN: FileCheck %s --check-prefix=BEFORE <%t.before
! RUN: acckiln-opt --verify-each --acc-legalize-device %t.before -o %t && FileCheck %s <%t
! RUN: grep -q '@_QPelsewhere_acc_seq(.* {acckiln.import}' %t
module m
  real :: offset
  interface
    real function elsewhere(x)
      !$acc routine seq
    end function
  end interface
contains
  real function shifted(x)
    real, allocatable :: copy(:)
    allocate (copy(nint(x)), source=x)
    shifted = sin(maxval(copy)) + offset + elsewhere(x)
  end function

  ! The launch gains a clause for the variable that only its routine names, and does not change.
  ! CHECK-LABEL: func.func @_QMmPshift(
  ! CHECK: %[[OFFSET:.*]] = acc.copyin {{.*}} name = "offset"
  ! CHECK: acc.kernel_environment dataOperands({{.*}}%[[OFFSET]]
  ! CHECK: acc.delete accPtr(%[[OFFSET]]
  subroutine shift(a)
    real :: a(100)
    !$acc parallel loop copy(a)
    do i = 1, 100
      a(i) = shifted(a(i))
    end do
  end subroutine
end module

! BEFORE-LABEL: module @acckiln_kernels
! BEFORE-DAG: fir.address_of(@_QMmEoffset)
! BEFORE-DAG: hlfir.maxval
! BEFORE-DAG: math.sin

! CHECK-LABEL: module @acckiln_kernels
! CHECK: func.func @m__shift_kernel1({{.*}} acckiln.uses_heap
! CHECK: func.func private @_QMmPshifted_acc_seq(
! CHECK-NOT: {{fir.address_of\(@_QMmEoffset|hlfir.maxval|math.sin}}
! CHECK: llvm.mlir.addressof @acckiln_link_m__offset
! CHECK-NOT: {{hlfir.maxval|math.sin}}
! CHECK: call @__nv_sinf(
! CHECK: llvm.mlir.global weak @acckiln_link_m__offset() {acckiln.points_at = "_QMmEoffset"
