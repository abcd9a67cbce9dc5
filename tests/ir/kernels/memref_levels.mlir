// Memref IR is judged by running it too: recipes of each form, on each level.
// RUN: run-offloaded %s | FileCheck %s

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
acc.private.recipe @like : memref<?xf32> init {
^bb0(%original: memref<?xf32>):
  %c0 = arith.constant 0 : index
  %size = memref.dim %original, %c0 : memref<?xf32>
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
// The operator alone would compare with signs.
acc.reduction.recipe @unsigned_max : i32 reduction_operator <max> init {
^bb0(%original: i32):
  %zero = arith.constant 0 : i32
  acc.yield %zero : i32
} combiner {
^bb0(%a: i32, %b: i32):
  %c = arith.maxui %a, %b : i32
  acc.yield %c : i32
}
acc.reduction.recipe @counts : memref<2xi32> reduction_operator <add> init {
^bb0(%original: memref<2xi32>):
  %copy = memref.alloca() : memref<2xi32>
  acc.yield %copy : memref<2xi32>
} combiner {
^bb0(%into: memref<2xi32>, %from: memref<2xi32>):
  acc.yield %into : memref<2xi32>
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%.0f %d %d %d %d\0A\00")

// Each of 6 rows is 2, 3, ... 201 reversed, times 0, 1, ... 199: 1,353,200.
// CHECK: 8119200 -1 600 600 1200
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c199 = arith.constant 199 : index
  %c200 = arith.constant 200 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %none = arith.constant 0.0 : f32
  %two = arith.constant 2.0 : f32
  %row = memref.alloca(%c200) : memref<?xf32>
  %seed = memref.alloca() : memref<f32>
  %total = memref.alloca() : memref<f32>
  %most = memref.alloca() : memref<i32>
  %visits = memref.alloca() : memref<i32>
  %parity = memref.alloca() : memref<2xi32>
  memref.store %two, %seed[] : memref<f32>
  memref.store %none, %total[] : memref<f32>
  memref.store %zero, %most[] : memref<i32>
  memref.store %zero, %visits[] : memref<i32>
  memref.store %zero, %parity[%c0] : memref<2xi32>
  memref.store %zero, %parity[%c1] : memref<2xi32>

  %on_device = acc.copyin varPtr(%visits : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
  %own_seed = acc.firstprivate varPtr(%seed : memref<f32>) recipe(@seeded) -> memref<f32>
  %own_total = acc.reduction varPtr(%total : memref<f32>) recipe(@sum) -> memref<f32>
  %own_most = acc.reduction varPtr(%most : memref<i32>) recipe(@unsigned_max) -> memref<i32>
  %own_parity = acc.reduction varPtr(%parity : memref<2xi32>) recipe(@counts) -> memref<2xi32>
  acc.parallel dataOperands(%on_device : memref<i32>) firstprivate(%own_seed : memref<f32>)
      reduction(%own_total, %own_most, %own_parity : memref<f32>, memref<i32>, memref<2xi32>) {
    %own_row = acc.private varPtr(%row : memref<?xf32>) recipe(@like) -> memref<?xf32>
    acc.loop gang private(%own_row : memref<?xf32>) control(%j : index) = (%c0 : index) to (%c6 : index) step (%c1 : index) {
      acc.loop vector control(%i : index) = (%c0 : index) to (%c200 : index) step (%c1 : index) {
        %number = arith.index_cast %i : index to i32
        %x = arith.sitofp %number : i32 to f32
        %s = memref.load %own_seed[] : memref<f32>
        %y = arith.addf %x, %s : f32
        %mirror = arith.subi %c199, %i : index
        memref.store %y, %own_row[%mirror] : memref<?xf32>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.loop vector control(%i : index) = (%c0 : index) to (%c200 : index) step (%c1 : index) {
        %number = arith.index_cast %i : index to i32
        %x = arith.sitofp %number : i32 to f32
        %y = memref.load %own_row[%i] : memref<?xf32>
        %term = arith.mulf %x, %y : f32
        %t = memref.load %own_total[] : memref<f32>
        %t2 = arith.addf %t, %term : f32
        memref.store %t2, %own_total[] : memref<f32>
        %below = arith.subi %number, %one : i32
        %m = memref.load %own_most[] : memref<i32>
        %m2 = arith.maxui %m, %below : i32
        memref.store %m2, %own_most[] : memref<i32>
        %side = arith.remui %i, %c2 : index
        %p = memref.load %own_parity[%side] : memref<2xi32>
        %p2 = arith.addi %p, %one : i32
        memref.store %p2, %own_parity[%side] : memref<2xi32>
        acc.atomic.update %on_device : memref<i32> {
        ^bb0(%old: i32):
          %new = arith.addi %old, %one : i32
          acc.yield %new : i32
        }
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%on_device : memref<i32>) to varPtr(%visits : memref<i32>) {dataClause = #acc<data_clause acc_copy>}

  %v0 = memref.load %total[] : memref<f32>
  %wide = arith.extf %v0 : f32 to f64
  %v1 = memref.load %most[] : memref<i32>
  %v2 = memref.load %parity[%c0] : memref<2xi32>
  %v3 = memref.load %parity[%c1] : memref<2xi32>
  %v4 = memref.load %visits[] : memref<i32>
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %printed = llvm.call @printf(%format, %wide, %v1, %v2, %v3, %v4) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, i32, i32, i32, i32) -> i32
  return %zero : i32
}
