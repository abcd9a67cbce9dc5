// RUN: acckiln-opt --acc-if-clause-lowering %s | fir-opt-22 | FileCheck %s

acc.firstprivate.recipe @first : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() : memref<f32>
  acc.yield %copy : memref<f32>
} copy {
^bb0(%original: memref<f32>, %copy: memref<f32>):
  memref.copy %original, %copy : memref<f32> to memref<f32>
  acc.terminator
}

// Data moves only on the device's side, and the host's side has its own private copy.
// CHECK-LABEL: func.func @clauses
// CHECK-NEXT:    %[[COPY:.*]] = memref.alloca
// CHECK-NEXT:    scf.if %arg2 {
// CHECK-NEXT:      %[[DATA:.*]] = acc.copyin
// CHECK-NEXT:      %[[OWN:.*]] = acc.firstprivate
// CHECK-NEXT:      acc.parallel dataOperands(%[[DATA]] : memref<f32>) firstprivate(%[[OWN]] : memref<f32>) {
// CHECK:           acc.copyout accPtr(%[[DATA]]
// CHECK-NEXT:    } else {
// CHECK-NEXT:      memref.copy %arg1, %[[COPY]]
// CHECK-NEXT:      scf.execute_region {
// CHECK:             memref.copy %arg0, %[[COPY]]
// CHECK-NOT:     acc.
// CHECK:         return
func.func @clauses(%x: memref<f32>, %y: memref<f32>, %c: i1) {
  %data = acc.copyin varPtr(%x : memref<f32>) -> memref<f32> {dataClause = #acc<data_clause acc_copy>}
  %own = acc.firstprivate varPtr(%y : memref<f32>) recipe(@first) -> memref<f32>
  acc.parallel dataOperands(%data : memref<f32>) firstprivate(%own : memref<f32>) if(%c) {
    cf.br ^next
  ^next:
    memref.copy %data, %own : memref<f32> to memref<f32>
    acc.yield
  }
  acc.copyout accPtr(%data : memref<f32>) to varPtr(%x : memref<f32>) {dataClause = #acc<data_clause acc_copy>}
  return
}

// The clauses of a data construct stay with it, and the host's side does not touch their copies.
// CHECK-LABEL: func.func @in_data_construct
// CHECK-NEXT:    %[[X:.*]] = acc.copyin
// CHECK-NEXT:    %[[Y:.*]] = acc.create
// CHECK-NEXT:    acc.data if(%arg2) dataOperands(%[[X]], %[[Y]] : memref<f32>, memref<f32>) {
// CHECK-NEXT:      scf.if %arg2 {
// CHECK-NEXT:        acc.kernels dataOperands(%[[X]] : memref<f32>) {
// CHECK-NEXT:          memref.copy %[[X]], %[[Y]]
// CHECK:           } else {
// CHECK-NEXT:        memref.copy %arg0, %arg1
// CHECK-NEXT:      }
// CHECK-NEXT:      acc.terminator
// CHECK-NEXT:    }
// CHECK-NEXT:    acc.delete accPtr(%[[X]]
func.func @in_data_construct(%x: memref<f32>, %y: memref<f32>, %c: i1) {
  %0 = acc.copyin varPtr(%x : memref<f32>) -> memref<f32>
  %1 = acc.create varPtr(%y : memref<f32>) -> memref<f32>
  acc.data if(%c) dataOperands(%0, %1 : memref<f32>, memref<f32>) {
    acc.kernels dataOperands(%0 : memref<f32>) if(%c) {
      memref.copy %0, %1 : memref<f32> to memref<f32>
      acc.terminator
    }
    acc.terminator
  }
  acc.delete accPtr(%0 : memref<f32>)
  return
}

// CHECK-LABEL: func.func @empty
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      acc.serial {
// CHECK-NEXT:      }
// CHECK-NEXT:    } else {
// CHECK-NEXT:    }
func.func @empty(%c: i1) {
  acc.serial if(%c) {
  }
  return
}
