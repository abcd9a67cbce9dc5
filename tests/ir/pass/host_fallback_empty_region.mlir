// RUN: acckiln-opt --pipeline=host-fallback %s | FileCheck %s
// An empty compute region crashes fir-opt 22 in host fallback. It must become an empty function.
func.func @f() {
  acc.serial {
  }
  return
}
// CHECK:      func.func @f() {
// CHECK-NEXT:   return
