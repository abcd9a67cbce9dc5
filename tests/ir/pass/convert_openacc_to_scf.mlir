// RUN: acckiln-opt --convert-openacc-to-scf %s | mlir-opt-22 | FileCheck %s

// The ops of a directive's clauses come under its condition too.
// CHECK-LABEL: func.func @directives
// CHECK-NEXT:    scf.if %arg1 {
// CHECK-NEXT:      %[[IN:.*]] = acc.copyin
// CHECK-NEXT:      acc.enter_data dataOperands(%[[IN]]
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.if %arg1 {
// CHECK-NEXT:      acc.getdeviceptr
// CHECK-NEXT:      acc.update dataOperands
// CHECK-NEXT:      acc.update_host
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.if %arg1 {
// CHECK-NEXT:      acc.getdeviceptr
// CHECK-NEXT:      acc.exit_data dataOperands({{.*}}) attributes {finalize}
// CHECK-NEXT:      acc.copyout
// CHECK-NEXT:    }
// CHECK-NEXT:    acc.wait if(%arg1)
func.func @directives(%x: memref<f32>, %c: i1) {
  %0 = acc.copyin varPtr(%x : memref<f32>) -> memref<f32>
  acc.enter_data if(%c) dataOperands(%0 : memref<f32>)
  %1 = acc.getdeviceptr varPtr(%x : memref<f32>) -> memref<f32>
  acc.update if(%c) dataOperands(%1 : memref<f32>)
  acc.update_host accPtr(%1 : memref<f32>) to varPtr(%x : memref<f32>)
  %2 = acc.getdeviceptr varPtr(%x : memref<f32>) -> memref<f32>
  acc.exit_data if(%c) dataOperands(%2 : memref<f32>) attributes {finalize}
  acc.copyout accPtr(%2 : memref<f32>) to varPtr(%x : memref<f32>)
  acc.wait if(%c)
  return
}

// CHECK-LABEL: func.func @constant
// CHECK:         %false
// CHECK-NEXT:    acc.create
// CHECK-NEXT:    acc.enter_data dataOperands
// CHECK-NEXT:    return
func.func @constant(%x: memref<f32>) {
  %true = arith.constant true
  %false = arith.constant false
  %0 = acc.create varPtr(%x : memref<f32>) -> memref<f32>
  acc.enter_data if(%true) dataOperands(%0 : memref<f32>)
  %1 = acc.getdeviceptr varPtr(%x : memref<f32>) -> memref<f32>
  acc.exit_data if(%false) dataOperands(%1 : memref<f32>)
  acc.delete accPtr(%1 : memref<f32>)
  return
}

// CHECK-LABEL: func.func @distant_exit
// CHECK:           acc.exit_data
// CHECK-NEXT:    }
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    scf.if %arg1 {
// CHECK-NEXT:      %[[AGAIN:.*]] = acc.getdeviceptr varPtr(%arg0
// CHECK-NEXT:      acc.copyout accPtr(%[[AGAIN]]
// CHECK-NEXT:    }
func.func @distant_exit(%x: memref<f32>, %c: i1) {
  %0 = acc.getdeviceptr varPtr(%x : memref<f32>) -> memref<f32>
  acc.exit_data if(%c) dataOperands(%0 : memref<f32>)
  %1 = memref.load %x[] : memref<f32>
  acc.copyout accPtr(%0 : memref<f32>) to varPtr(%x : memref<f32>)
  return
}
