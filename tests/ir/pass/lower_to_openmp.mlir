// RUN: acckiln-opt --verify-each --acc-schedule-loops=target=cores --acc-lower-to-openmp %s | FileCheck %s
// RUN: acckiln-opt --pipeline=multicore %s -o %t && mlir-opt-22 %t -o /dev/null
// RUN: acckiln-opt --acc-schedule-loops=target=cores --mlir-print-debuginfo %s | acckiln-opt --pipeline=multicore | cmp - %t
// RUN: not acckiln-opt --acc-schedule-loops=target=cores --acc-outline-kernels %s 2>&1 | grep 'scheduled for the cores'

acc.reduction.recipe @add : i32 reduction_operator <add> init {
^bb0(%old: i32):
  %zero = arith.constant 0 : i32
  acc.yield %zero : i32
} combiner {
^bb0(%left: i32, %right: i32):
  %sum = arith.addi %left, %right : i32
  acc.yield %sum : i32
}

// The construct stays for when there is no team. Each thread has a copy of the sum and a block of
// the loop, takes a lock for the atomic, and adds its copy in its turn.
// CHECK-LABEL: func.func @count(
// CHECK-SAME:    %[[TOTAL:[^:]*]]: memref<i32>
// CHECK:       llvm.mlir.addressof @acckiln_least_work
// CHECK:       call @acckiln_form_team
// CHECK:       acc.parallel
// CHECK:       } else {
// CHECK:       "omp.parallel"
// CHECK-NOT:     acc.
// CHECK:         %[[COPY:.*]] = memref.alloca() : memref<i32>
// CHECK:         call @acckiln_join_team
// CHECK:         call @acckiln_cores_gangs
// CHECK:         scf.for
// CHECK:           scf.for
// CHECK:             memref.store %{{.*}}, %[[COPY]][]
// CHECK:             llvm.cmpxchg
// CHECK:         call @acckiln_take_turn
// CHECK:         memref.store %{{.*}}, %[[TOTAL]][]
// CHECK:         call @acckiln_end_turn
// CHECK:         call @acckiln_leave_team
// CHECK-NEXT:    "omp.terminator"
// CHECK:       call @acckiln_end_team
func.func @count(%total: memref<i32>, %last: memref<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %shared = acc.present varPtr(%last : memref<i32>) -> memref<i32>
  %own = acc.reduction varPtr(%total : memref<i32>) recipe(@add) -> memref<i32>
  acc.parallel dataOperands(%shared : memref<i32>) reduction(%own : memref<i32>) {
    acc.loop gang control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      %old = memref.load %own[] : memref<i32>
      %number = arith.index_cast %i : index to i32
      %new = arith.addi %old, %number : i32
      memref.store %new, %own[] : memref<i32>
      acc.atomic.write %shared = %number : memref<i32>, i32
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
