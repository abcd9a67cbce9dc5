// RUN: same-as-oracle %s

module @outer attributes {demo.note} {
  %late:2 = "demo.graph"(%later) : (i32) -> (i32, i32)
  %later = "demo.graph"(%late#1) : (i32) -> i32
  module {
  }

  func.func @names(%named: i32, %flag: i1) {
    %one = arith.constant 1 : i32
    %again = arith.constant 1 : i32
    %a, %b:2 = "demo.three"() : () -> (i32, i32, i32)
    "demo.regions"(%b#1) ({
    ^entry(%inner: i32):
      %shadow = arith.constant 1 : i32
      %fresh = arith.constant 2 : i32
      %sum = arith.addi %inner, %a : i32
      "demo.end"() : () -> ()
    }, {
      %fresh = arith.constant 2 : i32
      %half = arith.constant 0.5 : f32
      %third = arith.constant 0.3 : f32
      "demo.end"() : () -> ()
    }, {
    ^empty:
    }, {}) : (i32) -> ()
    cf.br ^last
  ^unreached(%x: i32, %y: f32):
    cf.cond_br %flag, ^middle(%x : i32), ^middle(%x : i32)
  ^middle(%z: i32):
    %used = arith.addi %defined.later, %z : i32
    return
  ^last:
    %defined.later = arith.addi %named, %named : i32
    "demo.branch"(%one)[^middle, ^last] : (i32) -> ()
  }
}
