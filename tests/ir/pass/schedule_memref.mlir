// RUN: acckiln-opt --acc-schedule-loops %s -o %t.out 2>&1 | grep -o 'remark: .*' | FileCheck %s --check-prefix=REMARK --match-full-lines
// RUN: mlir-opt-22 %t.out | FileCheck %s
// RUN: acckiln-opt --pipeline=host-fallback %t.out | mlir-opt-22 --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts | mlir-runner-22 | FileCheck %s --check-prefix=RESULT

// Arguments may be one array.
// REMARK: remark: loop: seq, because unnamed memory may overlap other memory
// CHECK-LABEL: func.func @shift
// CHECK: acc.serial
func.func @shift(%a: memref<64xf32>, %b: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 64 : index
  acc.kernels {
    scf.for %i = %c0 to %n step %c1 {
      %v = memref.load %b[%i] : memref<64xf32>
      memref.store %v, %a[%i] : memref<64xf32>
    }
    acc.terminator
  }
  return
}

// The last subscript is the fastest, so %j moves behind %i.
// CHECK-LABEL: func.func @main
// CHECK: acc.data
// CHECK: acc.loop gang vector control(%[[I:.*]] : index, %[[J:.*]] : index)
// CHECK:   memref.store %{{.*}}[%[[I]], %[[J]]]
// CHECK: acc.loop gang vector private({{.*}}) reduction({{.*}}) control
// RESULT: 6.000000e+02
func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = arith.constant 20 : index
  %columns = arith.constant 30 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %a = memref.alloca() : memref<20x30xf32>
  %sum = memref.alloca() : memref<f32>
  %t = memref.alloca() : memref<f32>
  memref.store %zero, %sum[] : memref<f32>
  acc.kernels {
    scf.for %j = %c0 to %columns step %c1 {
      scf.for %i = %c0 to %rows step %c1 {
        memref.store %one, %a[%i, %j] : memref<20x30xf32>
      }
    }
    acc.loop {
      scf.for %i = %c0 to %rows step %c1 {
        scf.for %j = %c0 to %columns step %c1 {
          %v = memref.load %a[%i, %j] : memref<20x30xf32>
          memref.store %v, %t[] : memref<f32>
          %w = memref.load %t[] : memref<f32>
          %s = memref.load %sum[] : memref<f32>
          %next = arith.addf %s, %w : f32
          memref.store %next, %sum[] : memref<f32>
        }
      }
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>], collapse = [2], collapseDeviceType = [#acc.device_type<none>]}
    acc.terminator
  }
  %total = memref.load %sum[] : memref<f32>
  %last = memref.load %t[] : memref<f32>
  %result = arith.mulf %total, %last : f32
  return %result : f32
}
