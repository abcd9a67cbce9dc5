// Memref IR is judged by running it too.
// RUN: acckiln-opt --pipeline=host-fallback %s -o %t
// RUN: mlir-opt-22 --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts %t | mlir-runner-22 --entry-point-result=f32 | FileCheck %s

// A hand-written kernel on memrefs. On nvidia the vector length is 256, elsewhere 64.
func.func @scale(%a: memref<?xf32>, %n: index, %s: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %d = acc.copyin varPtr(%a : memref<?xf32>) -> memref<?xf32> {dataClause = #acc<data_clause acc_copy>}
  acc.parallel dataOperands(%d : memref<?xf32>) vector_length(%c64 : i32, %c256 : i32 [#acc.device_type<nvidia>]) {
    acc.loop gang vector control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      %v = memref.load %a[%i] : memref<?xf32>
      %w = arith.mulf %v, %s : f32
      memref.store %w, %a[%i] : memref<?xf32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%d : memref<?xf32>) to varPtr(%a : memref<?xf32>) {dataClause = #acc<data_clause acc_copy>}
  return
}

acc.firstprivate.recipe @seeded : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloc() : memref<f32>
  acc.yield %copy : memref<f32>
} copy {
^bb0(%original: memref<f32>, %copy: memref<f32>):
  %value = memref.load %original[] : memref<f32>
  memref.store %value, %copy[] : memref<f32>
  acc.terminator
} destroy {
^bb0(%original: memref<f32>, %copy: memref<f32>):
  memref.dealloc %copy : memref<f32>
  acc.terminator
}
acc.private.recipe @sized : memref<?xf32> init {
^bb0(%original: memref<?xf32>, %bounds: !acc.data_bounds_ty):
  %size = acc.get_extent %bounds : (!acc.data_bounds_ty) -> index
  %copy = memref.alloca(%size) : memref<?xf32>
  acc.yield %copy : memref<?xf32>
}
acc.reduction.recipe @sum : memref<f32> reduction_operator <add> init {
^bb0(%original: memref<f32>):
  %zero = arith.constant 0.0 : f32
  %copy = memref.alloca() : memref<f32>
  memref.store %zero, %copy[] : memref<f32>
  acc.yield %copy : memref<f32>
} combiner {
^bb0(%into: memref<f32>, %from: memref<f32>):
  %a = memref.load %into[] : memref<f32>
  %b = memref.load %from[] : memref<f32>
  %c = arith.addf %a, %b : f32
  memref.store %c, %into[] : memref<f32>
  acc.yield %into : memref<f32>
}
acc.reduction.recipe @product : f32 reduction_operator <mul> init {
^bb0(%original: f32):
  %one = arith.constant 1.0 : f32
  acc.yield %one : f32
} combiner {
^bb0(%a: f32, %b: f32):
  %c = arith.mulf %a, %b : f32
  acc.yield %c : f32
}

// a = [6, 6, 6]. Counting down over it, total = 2 + 3*(6 + 2) = 26 and power = 2 * 6^3 = 432; the
// seed stays 2 and a[0] stays 6.
// CHECK: 4.660000e+02
func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %down = arith.constant -1 : index
  %two = arith.constant 2.0 : f32
  %three = arith.constant 3.0 : f32
  %a = memref.alloca(%c3) : memref<?xf32>
  %seed = memref.alloca() : memref<f32>
  %total = memref.alloca() : memref<f32>
  %power = memref.alloca() : memref<f32>
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c3 step %c1 {
    memref.store %two, %a[%i] : memref<?xf32>
  }
  memref.store %two, %seed[] : memref<f32>
  memref.store %two, %total[] : memref<f32>
  memref.store %two, %power[] : memref<f32>
  call @scale(%a, %c3, %three) : (memref<?xf32>, index, f32) -> ()

  %own_seed = acc.firstprivate varPtr(%seed : memref<f32>) recipe(@seeded) -> memref<f32>
  %own_total = acc.reduction varPtr(%total : memref<f32>) recipe(@sum) -> memref<f32>
  %own_power = acc.reduction varPtr(%power : memref<f32>) recipe(@product) -> memref<f32>
  acc.parallel firstprivate(%own_seed : memref<f32>) reduction(%own_total, %own_power : memref<f32>, memref<f32>) {
    acc.loop control(%i : index) = (%c2 : index) to (%down : index) step (%down : index) {
      %x = memref.load %a[%i] : memref<?xf32>
      %s = memref.load %seed[] : memref<f32>
      %t = memref.load %total[] : memref<f32>
      %p = memref.load %own_power[] : memref<f32>
      %term = arith.addf %x, %s : f32
      %t2 = arith.addf %t, %term : f32
      %p2 = arith.mulf %p, %x : f32
      memref.store %t2, %total[] : memref<f32>
      memref.store %p2, %own_power[] : memref<f32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    memref.store %three, %own_seed[] : memref<f32>
    acc.yield
  }
  %all = acc.bounds upperbound(%c2 : index)
  %own_a = acc.private varPtr(%a : memref<?xf32>) bounds(%all) recipe(@sized) -> memref<?xf32>
  acc.serial private(%own_a : memref<?xf32>) {
    memref.store %three, %a[%c0] : memref<?xf32>
    acc.yield
  }

  %v0 = memref.load %total[] : memref<f32>
  %v1 = memref.load %power[] : memref<f32>
  %v2 = memref.load %seed[] : memref<f32>
  %v3 = memref.load %a[%c0] : memref<?xf32>
  %s0 = arith.addf %v0, %v1 : f32
  %s1 = arith.addf %v2, %v3 : f32
  %answer = arith.addf %s0, %s1 : f32
  return %answer : f32
}
