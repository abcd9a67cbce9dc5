! RUN: acckiln-flang -fc1 -emit-hlfir -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --verify-each --acc-outline-kernels %t.mlir -o %t 2>/dev/null && FileCheck %s <%t
! RUN: fir-opt-22 --allow-unregistered-dialect %t -o /dev/null
! A module that has had the pass gets neither it nor what it needs again.
! RUN: acckiln-opt --acc-outline-kernels %t | cmp - %t
! With no runtime, the host versions are all that stays.
! RUN: acckiln-opt --pipeline=host-fallback %t | not grep -E '[^@]acckiln[.]|acckiln_kernels'
! CHECK: module attributes {acckiln.stage = "acc-outline-kernels"
module m
contains
  real function twice(x)
    !$acc routine seq
    twice = 2 * x
  end function
  real function thrice(x)
    thrice = 3 * x
  end function

  ! CHECK-LABEL: func.func @_QMmPscale(
  ! CHECK:      %[[DEVICE:.*]] = "acckiln.has_device"()
  ! CHECK-NEXT: %[[OFFLOADS:.*]] = arith.andi %[[DEVICE]], %
  ! CHECK-NEXT: scf.if %[[OFFLOADS]] {
  ! CHECK:        %[[A:.*]] = acc.copyin {{.*}} name = "a"
  ! CHECK:        acc.kernel_environment dataOperands(%[[A]] : {{[^)]*}}) async(
  ! CHECK:          fir.box_addr %[[A]]
  ! CHECK:          "acckiln.launch"({{.*}}kernel = @acckiln_kernels::@m__scale_kernel1
  ! CHECK-NEXT:   {{^ *}}}
  ! CHECK-NEXT:   acc.copyout accVar(%[[A]]
  ! CHECK-NEXT: } else {
  ! CHECK-NOT:    acc.{{parallel|loop|copy}}
  ! CHECK:        scf.for
  ! CHECK:          fir.call @_QMmPthrice(
  subroutine scale(a, n, large)
    real :: a(n)
    logical :: large
    !$acc parallel loop copy(a) if(large) async(2) vector_length(64)
    do i = 1, n
      a(i) = thrice(a(i))
    end do
  end subroutine

  ! Each nest of `kernels` is a launch, inside the construct's data.
  ! CHECK-LABEL: func.func @_QMmPsmooth(
  ! CHECK: acc.data dataOperands(
  ! CHECK: "acckiln.launch"({{.*}}@m__smooth_kernel1
  ! CHECK: "acckiln.launch"({{.*}}@m__smooth_kernel2
  ! CHECK: acc.terminator
  subroutine smooth(a, b)
    real :: a(100), b(100)
    !$acc kernels
    a = 1
    b = a(100:1:-1)
    !$acc end kernels
  end subroutine
end module

! CHECK-LABEL: module @acckiln_kernels {
! CHECK:      func.func @m__scale_kernel1(
! CHECK-SAME:   %arg0: !llvm.ptr {acckiln.role = "address", acckiln.variable = "a", llvm.noalias}
! CHECK-SAME:   %arg1: i64 {acckiln.dimension = 1 : i64, acckiln.role = "extent", acckiln.variable = "a"}
! CHECK-SAME:   %arg2: i32 {acckiln.role = "value", acckiln.variable = "n"}
! CHECK-SAME:   acckiln.block = array<i64: 64, 1>, acckiln.calls_routines
! CHECK-SAME:   acckiln.grid = array<i64: 0, 1, 1>, acckiln.levels = ["gang", "vector"]
! CHECK:        acc.loop {{.*}}gang vector
! CHECK:          fir.call @_QMmPthrice_acc_seq(
! CHECK:      func.func @_QMmPtwice_acc_seq({{.*}} acckiln.export
! CHECK:      func.func private @_QMmPthrice_acc_seq({{.*}} #llvm.linkage<internal>
