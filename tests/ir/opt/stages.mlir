// Every pass that runs is shown, those that the pipeline leaves out too.
// RUN: acckiln-opt --pipeline=device,acc-lower-to-runtime,host-fallback --mlir-print-ir-after-all %s -o %t.short 2>%t.dumps
// RUN: FileCheck %s <%t.dumps
// CHECK-COUNT-1: IR Dump After acc-resolve-device-type
// CHECK-NOT:     IR Dump After acc-resolve-device-type
// CHECK:         IR Dump After acc-schedule-loops
// CHECK:           acc.serial
// CHECK:         IR Dump After acc-outline-kernels
// CHECK-NEXT:      #map = affine_map
// CHECK:           "acckiln.launch"
// CHECK:         IR Dump After acc-lower-threads
// CHECK:         IR Dump After acc-legalize-device
// CHECK:         IR Dump After acc-lower-to-runtime
// CHECK:           @acckiln_launch
// CHECK:         IR Dump After acc-erase-declarations

// Neither showing nor verifying changes the result.
// RUN: acckiln-opt --pipeline=offload %s | cmp - %t.short
// RUN: acckiln-opt --pipeline=offload --verify-each %s | cmp - %t.short
// RUN: same-in-stages %s

// The kernels are the same from any stage on.
// RUN: acckiln-opt --emit=kernels %s -o %t.kernels
// RUN: acckiln-opt --acc-outline-kernels %s | acckiln-opt --emit=kernels | cmp - %t.kernels
// RUN: acckiln-opt --emit=kernels %t.short | cmp - %t.kernels
func.func @set(%a: memref<f32>, %value: f32) attributes {layout = affine_map<(d0) -> (d0 + 1)>} {
  acc.serial {
    memref.store %value, %a[] : memref<f32>
    acc.yield
  }
  return
}
