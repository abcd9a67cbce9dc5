// A clause's exit op need not follow its construct directly, and constructs may share a clause.
// RUN: run-offloaded %s | FileCheck %s
// CHECK: 17
func.func private @putchar(i32) -> i32

func.func @print_digit(%cell: memref<i32>) {
  %zero = arith.constant 48 : i32
  %value = memref.load %cell[] : memref<i32>
  %digit = arith.addi %value, %zero : i32
  func.call @putchar(%digit) : (i32) -> i32
  return
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  memref.store %zero, %a[] : memref<i32>
  %alone = acc.copyin varPtr(%a : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
  acc.serial dataOperands(%alone : memref<i32>) {
    memref.store %one, %alone[] : memref<i32>
    acc.yield
  }
  %six = arith.constant 6 : i32
  acc.copyout accPtr(%alone : memref<i32>) to varPtr(%a : memref<i32>) {dataClause = #acc<data_clause acc_copy>}
  func.call @print_digit(%a) : (memref<i32>) -> ()

  %shared = acc.copyin varPtr(%a : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
  acc.serial dataOperands(%shared : memref<i32>) {
    %old = memref.load %shared[] : memref<i32>
    %new = arith.muli %old, %six : i32
    memref.store %new, %shared[] : memref<i32>
    acc.yield
  }
  acc.serial dataOperands(%shared : memref<i32>) {
    %old = memref.load %shared[] : memref<i32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %shared[] : memref<i32>
    acc.yield
  }
  acc.copyout accPtr(%shared : memref<i32>) to varPtr(%a : memref<i32>) {dataClause = #acc<data_clause acc_copy>}
  func.call @print_digit(%a) : (memref<i32>) -> ()
  return %zero : i32
}
