// RUN: acckiln-opt %s | fir-opt-22 | FileCheck %s
// Two spellings of earlier LLVM releases that LLVM 22 does not read:
// typed pointers and `gang(dim = N)`. They print as `!llvm.ptr` and `gang(dim: N)`.
func.func @expose(%p: !llvm.ptr<f32>, %go: i1) attributes {acc.routine_info = #acc.routine_info<[@expose_gang]>} {
  %device = acc.use_device varPtr(%p : !llvm.ptr<f32>) -> !llvm.ptr<f32>
  acc.host_data if(%go) dataOperands(%device : !llvm.ptr<f32>) {
  } attributes {if_present}
  return
}
acc.routine @expose_gang func(@expose) bind("expose_gpu") gang(dim = 1 : i32)

// CHECK: acc.use_device varPtr(%arg0 : !llvm.ptr) varType(f32) -> !llvm.ptr
// CHECK: acc.routine @expose_gang func(@expose) bind("expose_gpu") gang(dim: 1 : i64)
