// Runs a tiled loop whose sizes, bounds and steps are known only at run time, and prints its visits.
// RUN: acckiln-opt --pipeline='acc-loop-tiling{default-tile-size=3},host-fallback' %s -o %t.mlir
// RUN: mlir-opt-22 --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts %t.mlir | mlir-runner-22 --entry-point-result=void | FileCheck %s --match-full-lines

func.func private @putchar(i32) -> i32

// Prints a letter and a digit for each of a to c and 5, 3, 1.
func.func @visit(%inner: i64, %outer: i16, %down: i32) {
  %a = arith.constant 97 : i32
  %d = arith.constant 100 : i32
  %five = arith.constant 53 : i32
  %zero = arith.constant 48 : i32
  %up = arith.constant 1 : i32
  %newline = arith.constant 10 : i32
  acc.loop tile({%inner : i64, %outer : i16}) control(%i : i32, %j : i32) = (%a, %five : i32, i32) to (%d, %zero : i32, i32) step (%up, %down : i32, i32) {
    func.call @putchar(%i) : (i32) -> i32
    cf.br ^digit
  ^digit:
    func.call @putchar(%j) : (i32) -> i32
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  func.call @putchar(%newline) : (i32) -> i32
  return
}

func.func @main() {
  %down = arith.constant -2 : i32
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %huge = arith.constant 9223372036854775807 : i64
  %pair = arith.constant 2 : i16
  %star = arith.constant -1 : i16
  // CHECK: a5a3b5b3a1b1c5c3c1
  func.call @visit(%two, %pair, %down) : (i64, i16, i32) -> ()
  // CHECK: a5b5c5a3b3c3a1b1c1
  func.call @visit(%one, %star, %down) : (i64, i16, i32) -> ()
  // CHECK: a5a3a1b5b3b1c5c3c1
  func.call @visit(%huge, %pair, %down) : (i64, i16, i32) -> ()
  return
}
