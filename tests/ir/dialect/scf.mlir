// RUN: ORACLE=mlir-opt-22 same-as-oracle %s

func.func @choices(%c: i1, %i: index, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
    scf.yield
  } else {
    %zero = arith.constant 0 : index
  } {demo.note}
  %y = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield {demo.note} %x : f32
  }
  scf.index_switch %i
  default {
  }
  scf.index_switch %i
  case 3 {
    scf.yield
  }
  default {
  }
  %pair:2 = scf.index_switch %i {demo.note} -> f32, index
  case -2 {
    scf.yield %x, %i : f32, index
  }
  case 5 {
    scf.yield %y, %i : f32, index
  }
  default {
    scf.yield %x, %i : f32, index
  }
  scf.execute_region {
    scf.yield
  }
  %z = scf.execute_region -> f32 no_inline {
    cf.cond_br %c, ^left, ^right
  ^left:
    scf.yield %x : f32
  ^right:
    scf.yield %pair#0 : f32
  } {demo.note}
  return
}

func.func @loops(%c: i1, %i: index, %n: i32, %x: f32) {
  scf.for %j = %i to %i step %i {
  }
  %sums:2 = scf.for unsigned %j = %n to %n step %n iter_args(%a = %x, %b = %n) -> (f32, i32) : i32 {
    scf.yield %a, %j : f32, i32
  } {demo.note}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  %last = scf.while (%a = %x, %b = %n) : (f32, i32) -> i32 {
    scf.condition(%c) {demo.note} %b : i32
  } do {
  ^body(%passed: i32):
    scf.yield %x, %passed : f32, i32
  } attributes {demo.note}
  return
}

func.func @parallel(%i: index, %n: i32, %x: f32, %t: tensor<4xf32>) {
  scf.parallel (%j) = (%i) to (%i) step (%i) {
  }
  %totals:2 = scf.parallel (%j, %k) = (%i, %i) to (%i, %i) step (%i, %i) init (%x, %n) -> (f32, i32) {
    scf.reduce(%x, %n : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %b : i32
    }
  } {demo.note}
  scf.forall (%j, %k) in (4, %i) {
  }
  %filled = scf.forall (%j) = (%i) to (8) step (2) shared_outs(%out = %t) -> (tensor<4xf32>) {
    scf.forall.in_parallel {
    }
  } {demo.note}
  return
}
