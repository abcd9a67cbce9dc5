// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: rejected-like-oracle %s

// expected-error @+1 {{length of the string}}
llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----

// expected-error @+1 {{expected comdat symbol}}
llvm.mlir.global @g(1 : i32) comdat(@g) : i32

// -----

// expected-error @+1 {{external functions must have}}
llvm.func internal @f()

// -----

llvm.func @f() -> i32 {
  // expected-error @+1 {{return operands}}
  llvm.return
}

// -----

// expected-error @+1 {{different body}}
llvm.func @f(!llvm.struct<"s", (i8)>, !llvm.struct<"s", (i1)>)

// -----

// expected-error @+1 {{only allowed in a recursive struct}}
llvm.func @f(!llvm.struct<"s">)

// -----

func.func @f() {
  // expected-error @+1 {{valid LLVM function}}
  llvm.call @f() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must have a callee}}
  "llvm.call"() <{op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 0, 0>}> : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must reference a global}}
  llvm.mlir.addressof @nowhere : !llvm.ptr
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  // expected-error @+1 {{does not select a member}}
  llvm.getelementptr %p[0, %n] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  return
}

// -----

func.func @f(%a: !llvm.array<2 x i8>) {
  // expected-error @+1 {{not that of a member}}
  "llvm.extractvalue"(%a) <{position = array<i64: 2>}> : (!llvm.array<2 x i8>) -> i8
  return
}
