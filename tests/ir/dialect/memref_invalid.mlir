// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: ORACLE=mlir-opt-22 rejected-like-oracle %s

func.func @f() {
  // expected-error @+1 {{each dynamic dimension}}
  memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{power of two}}
  memref.alloc() {alignment = 3} : memref<f32>
  return
}

// -----

// expected-error @+1 {{AutomaticAllocationScope}}
memref.alloca() : memref<f32>

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{incorrect number of indices}}
  memref.load %m[] : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @+1 {{expects an integer type}}
  memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<2xf32>, %n: memref<3xf32>) {
  // expected-error @+1 {{shapes of}}
  memref.copy %m, %n : memref<2xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{expects a source}}
  "memref.dma_start"(%m, %m, %m, %m) : (memref<2xf32>, memref<2xf32>, memref<2xf32>, memref<2xf32>) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{valid global memref}}
  memref.get_global @f : memref<f32>
  return
}

// -----

// expected-error @+1 {{initial value should be}}
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = 1.0}> : () -> ()

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{layouts of}}
  memref.cast %m : memref<2xf32> to memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{the given sizes}}
  memref.subview %m[0] [2] [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{the given offset}}
  memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @+1 {{permutation map}}
  memref.transpose %m (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @+1 {{shapes of}}
  memref.collapse_shape %m [[0, 1]] : memref<2x3xf32> into memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{a size and a stride}}
  memref.extract_strided_metadata %m : memref<2xf32> -> memref<f32>, index, index
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{expect at least a terminator}}
  memref.generic_atomic_rmw %m[] : memref<f32> {
  ^entry(%old: f32):
  }
  return
}
