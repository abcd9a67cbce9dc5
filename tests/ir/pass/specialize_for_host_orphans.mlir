// RUN: acckiln-opt --pipeline=host %s | fir-opt-22 | FileCheck %s

acc.private.recipe @own : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() : memref<f32>
  acc.yield %copy : memref<f32>
}

// CHECK-LABEL: func.func @atomics
// CHECK-NEXT:    %[[A:.*]] = llvm.load %arg1 : !llvm.ptr -> f32
// CHECK-NEXT:    memref.store %[[A]], %arg0[]
// CHECK-NEXT:    llvm.store %arg3, %arg1
// CHECK-NEXT:    %[[OLD:.*]] = fir.load %arg2
// CHECK-NEXT:    %[[SUM:.*]] = arith.addf %[[OLD]], %arg3
// CHECK-NEXT:    %[[NEW:.*]] = arith.mulf %[[SUM]], %[[SUM]]
// CHECK-NEXT:    fir.store %[[NEW]] to %arg2
// CHECK-NEXT:    return
func.func @atomics(%m: memref<f32>, %p: !llvm.ptr, %h: !fir.heap<f32>, %x: f32) {
  acc.atomic.read %m = %p : memref<f32>, !llvm.ptr, f32
  acc.atomic.write %p = %x : !llvm.ptr, f32
  acc.atomic.update %h : !fir.heap<f32> {
  ^bb0(%old: f32):
    %sum = arith.addf %old, %x : f32
    %new = arith.mulf %sum, %sum : f32
    acc.yield %new : f32
  }
  return
}

// A clause on a loop gets storage; one on nothing is its variable. Compute constructs stay whole.
// CHECK-LABEL: func.func @loops
// CHECK:         %[[COPY:.*]] = memref.alloca()
// CHECK:         memref.store %arg2, %arg0[]
// CHECK-NEXT:    scf.for %{{.*}} = %c0 to %arg1 step %c1 {
// CHECK-NEXT:      memref.store %arg2, %[[COPY]][]
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.execute_region {
// CHECK-NEXT:      cf.br ^bb1
// CHECK-NEXT:    ^bb1:
// CHECK-NEXT:      scf.yield
// CHECK:         %[[KEPT:.*]] = acc.private
// CHECK-NEXT:    acc.serial private(%[[KEPT]]
// CHECK-NEXT:      acc.atomic.write
func.func @loops(%a: memref<f32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %loose = acc.private varPtr(%a : memref<f32>) recipe(@own) -> memref<f32>
  memref.store %x, %loose[] : memref<f32>
  %own = acc.private varPtr(%a : memref<f32>) recipe(@own) -> memref<f32>
  acc.loop private(%own : memref<f32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    memref.store %x, %own[] : memref<f32>
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  acc.loop {
    cf.br ^next
  ^next:
    acc.yield
  } attributes {seq = [#acc.device_type<none>], unstructured}
  %kept = acc.private varPtr(%a : memref<f32>) recipe(@own) -> memref<f32>
  acc.serial private(%kept : memref<f32>) {
    acc.atomic.write %kept = %x : memref<f32>, f32
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @device_version
// CHECK-NEXT:    acc.atomic.write
func.func @device_version(%a: memref<f32>, %x: f32) attributes {acc.specialized_routine = #acc.specialized_routine<@r, <seq>, "f">} {
  acc.atomic.write %a = %x : memref<f32>, f32
  return
}
