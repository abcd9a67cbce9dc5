// RUN: acckiln-opt --pipeline=host-fallback %s | mlir-opt-22 | FileCheck %s

acc.private.recipe @word : !llvm.ptr init {
^bb0(%original: !llvm.ptr):
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  acc.yield %slot : !llvm.ptr
}

// A slot made in the loop would use more stack on each trip.
// CHECK: %[[SLOT:.*]] = llvm.alloca
// CHECK: scf.for
// CHECK-NOT: llvm.alloca
// CHECK: llvm.store %{{.*}}, %[[SLOT]]
func.func @in_loop(%p: !llvm.ptr, %n: index, %x: i32) {
  scf.for %i = %n to %n step %n {
    %own = acc.private varPtr(%p : !llvm.ptr) varType(i32) recipe(@word) -> !llvm.ptr
    acc.serial private(%own : !llvm.ptr) {
      llvm.store %x, %own : i32, !llvm.ptr
      acc.yield
    }
  }
  return
}
