// RUN: acckiln-opt %s | acckiln-opt | FileCheck %s
// flang prints this form of a clause with no operands, and fir-opt 22 cannot read it back. We do.
func.func @sweep(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop vector([#acc.device_type<nvidia>]) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}
// CHECK: acc.loop vector([#acc.device_type<nvidia>]) control

// fir-opt reads this one, but drops the device types that have no value.
func.func @mixed(%queue: i32) {
  // CHECK: acc.serial async([#acc.device_type<nvidia>], %arg0 : i32)
  acc.serial async([#acc.device_type<nvidia>], %queue : i32) {
  }
  return
}
