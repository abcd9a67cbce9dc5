// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: ORACLE=mlir-opt-22 rejected-like-oracle %s

func.func @f(%n: i32) {
  // expected-error @+1 {{type mismatch for bb argument}}
  cf.br ^next(%n : i32)
^next(%x: f32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{branch weight for each}}
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{segment sizes}}
  "cf.switch"(%n)[^next, ^next] <{case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{a value for each}}
  "cf.switch"(%n)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{must have an else block}}
  %r = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error @+1 {{must yield values}}
  %r = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 {
    // expected-note @+1 {{see the yield}}
    scf.yield %j : index
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{expects its body to take}}
  "scf.for"(%i, %i, %i) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{no arguments}}
  scf.execute_region {
^entry(%n: i32):
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{duplicate case value: 1}}
  scf.index_switch %i
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to end with 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{must be positive}}
  scf.parallel (%j) = (%i) to (%i) step (%zero) {
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  %r = scf.parallel (%j) = (%i) to (%i) step (%i) init (%x) -> f32 {
    // expected-error @+1 {{two arguments of type}}
    scf.reduce(%x : f32) {
    ^entry(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected 2 values}}
  scf.forall (%i, %j) in (4) {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{two bounds and a step for each}}
  scf.parallel (%j, %k) = (%i) to (%i, %i) step (%i, %i) {
  }
  return
}
