// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: ORACLE=mlir-opt-22 rejected-like-oracle %s

func.func @f() {
  // expected-error @+1 {{must be signless}}
  arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be 'i32'}}
  "arith.constant"() <{value = 1 : i32}> : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{cannot be}}
  arith.constant "text"
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be signless-integer-like}}
  arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{failed to satisfy constraint}}
  "arith.cmpi"(%n, %n) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{must be wider}}
  arith.extsi %n : i32 to i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be shorter}}
  arith.truncf %x : f32 to f64
  return
}

// -----

func.func @f(%v: vector<2xi32>) {
  // expected-error @+1 {{same shape}}
  arith.sitofp %v : vector<2xi32> to vector<3xf32>
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{between an index and an integer}}
  arith.index_cast %n : i32 to i64
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{as wide as}}
  arith.bitcast %n : i32 to f64
  return
}

// -----

func.func @f(%c: vector<2xi1>, %v: vector<3xi32>) {
  // expected-error @+1 {{shape of the result}}
  arith.select %c, %v, %v : vector<2xi1>, vector<3xi32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %n: i32) {
  // expected-error @+1 {{same shape}}
  math.fpowi %v, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{two numbers of type}}
  complex.constant [1.0 : f32, 2.0] : complex<f32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{bitwidths do not match}}
  complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{between an index and an integer}}
  index.casts %i : index to index
  return
}
