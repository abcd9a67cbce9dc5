// The input is written as outlining would leave it, so no other pass runs.
// RUN: acckiln-opt --acc-lower-threads %s | FileCheck %s --implicit-check-not=' acc.'
// CHECK: module attributes {acckiln.stage = "acc-lower-threads"}
module attributes {acckiln.stage = "acc-outline-kernels"} {
  module @acckiln_kernels {
    // Each thread starts at its own number and steps by the number of threads.
    // CHECK-LABEL: func.func @fill(%arg0: !llvm.ptr {{{.*}}llvm.noalias}
    // CHECK-DAG: call @acckiln_lane()
    // CHECK-DAG: call @acckiln_gang(
    // CHECK-DAG: call @acckiln_gangs(
    // CHECK:     cf.cond_br
    // CHECK:     llvm.store
    // CHECK-NOT: @acckiln_sync
    // CHECK:     return
    func.func @fill(%a: !llvm.ptr {llvm.noalias}, %n: i64) attributes {acckiln.block = array<i64: 128, 1>, acckiln.grid = array<i64: 0, 1, 1>, acckiln.levels = ["gang", "vector"]} {
      %zero = arith.constant 0 : i64
      %one = arith.constant 1 : i64
      acc.parallel {
        acc.loop gang vector control(%i : i64) = (%zero : i64) to (%n : i64) step (%one : i64) {
          %at = llvm.getelementptr %a[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
          llvm.store %i, %at : i64, !llvm.ptr
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
      return
    }

    // One lane stores, and all wait for it. LLVM would move a noalias access past the barrier.
    // CHECK-LABEL: func.func @broadcast(
    // CHECK-NOT: llvm.noalias
    // CHECK:     call @acckiln_lane()
    // CHECK:     scf.if
    // CHECK-NEXT:  llvm.store %arg2, %arg0
    // CHECK:     call @acckiln_sync(
    // CHECK:     llvm.load %arg0
    func.func @broadcast(%first: !llvm.ptr {llvm.noalias}, %a: !llvm.ptr, %n: i64) attributes {acckiln.block = array<i64: 128, 1>, acckiln.grid = array<i64: 1, 1, 1>, acckiln.levels = ["vector"]} {
      %zero = arith.constant 0 : i64
      %one = arith.constant 1 : i64
      acc.parallel {
        llvm.store %n, %first : i64, !llvm.ptr
        acc.loop vector control(%i : i64) = (%zero : i64) to (%n : i64) step (%one : i64) {
          %value = llvm.load %first : !llvm.ptr -> i64
          %at = llvm.getelementptr %a[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
          llvm.store %value, %at : i64, !llvm.ptr
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
      return
    }

    // CHECK-LABEL: func.func @count(
    // CHECK: llvm.atomicrmw add %arg0
    func.func @count(%total: !llvm.ptr) attributes {acckiln.block = array<i64: 1, 1>, acckiln.grid = array<i64: 8, 1, 1>, acckiln.levels = []} {
      %one = arith.constant 1 : i32
      acc.parallel {
        acc.atomic.update %total : !llvm.ptr {
        ^bb0(%old: i32):
          %new = arith.addi %old, %one : i32
          acc.yield %new : i32
        }
        acc.yield
      }
      return
    }
  }
}
