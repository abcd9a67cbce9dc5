// RUN: acckiln-opt --acc-resolve-device-type=device-type=nvidia %s | fir-opt-22 | FileCheck %s --check-prefixes=CHECK,NVIDIA --implicit-check-not='device_type<{{[^n]|nv}}'
// RUN: acckiln-opt --acc-resolve-device-type=device-type=radeon %s | fir-opt-22 | FileCheck %s --check-prefixes=CHECK,RADEON --implicit-check-not='device_type<{{[^n]|nv}}'

// NVIDIA: acc.routine @levels func(@callee) bind("fast") gang(dim: 2 : i64){{ ?$}}
// RADEON: acc.routine @levels func(@callee) bind(@callee) vector{{ ?$}}
acc.routine @levels func(@callee) bind(@callee, "fast" [#acc.device_type<nvidia>]) gang(dim: 2 : i64 [#acc.device_type<nvidia>]) vector([#acc.device_type<star>])
// NVIDIA: acc.routine @replaced func(@callee) seq{{ ?$}}
// RADEON: acc.routine @replaced func(@callee) worker{{ ?$}}
acc.routine @replaced func(@callee) worker([#acc.device_type<radeon>]) seq
func.func private @callee()

// `*` is for the device types that the directive does not name, in any clause.
// CHECK-LABEL: func.func @sizes
// NVIDIA: acc.parallel num_gangs({%arg1 : i32, %arg2 : i32}) num_workers(%arg0 : i32) {
// RADEON: acc.parallel num_gangs({%arg0 : i32}) num_workers(%arg0 : i32) vector_length(%arg2 : i32) {
func.func @sizes(%a: i32, %b: i32, %c: i32) {
  acc.parallel num_gangs({%a : i32}, {%b : i32, %c : i32} [#acc.device_type<nvidia>]) num_workers(%a : i32) vector_length(%c : i32 [#acc.device_type<star>]) {
    acc.yield
  }
  return
}

// A keyword replaces values. Data clauses choose with their directive.
// CHECK-LABEL: func.func @queues
// NVIDIA: acc.copyin varPtr({{.*}}) async(%arg1 : i32) ->
// NVIDIA: async(%arg1 : i32) wait({devnum: %arg1 : i32, %arg2 : i32}) {
// NVIDIA: acc.copyout accPtr({{.*}}) async(%arg1 : i32) to
// RADEON: acc.copyin varPtr({{.*}}) async ->
// RADEON: async wait({%arg1 : i32}) {
// RADEON: acc.copyout accPtr({{.*}}) async to
func.func @queues(%x: memref<f32>, %a: i32, %b: i32) {
  %0 = acc.copyin varPtr(%x : memref<f32>) async([#acc.device_type<star>], %a : i32) -> memref<f32>
  acc.kernels dataOperands(%0 : memref<f32>) async([#acc.device_type<star>], %a : i32) wait({%a : i32}, {devnum: %a : i32, %b : i32} [#acc.device_type<nvidia>]) {
    acc.terminator
  }
  acc.copyout accPtr(%0 : memref<f32>) async([#acc.device_type<star>], %a : i32) to varPtr(%x : memref<f32>)
  return
}

// CHECK-LABEL: func.func @loops
func.func @loops(%n: index, %a: i32) {
  // The loop of a combined construct chooses with it.
  // NVIDIA: acc.loop combined(parallel) control
  // RADEON: acc.loop combined(parallel) worker control
  acc.parallel combined(loop) vector_length(%a : i32 [#acc.device_type<nvidia>]) {
    acc.loop combined(parallel) worker([#acc.device_type<star>]) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.kernels {
    // NVIDIA: acc.loop gang({static=%arg1 : i32}) vector control
    // NVIDIA: attributes {collapse = [1], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
    // RADEON: acc.loop control
    // RADEON: attributes {seq = [#acc.device_type<none>]}
    acc.loop gang({num=%a : i32}, {static=%a : i32} [#acc.device_type<nvidia>]) vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } attributes {collapse = [1], collapseDeviceType = [#acc.device_type<nvidia>], independent = [#acc.device_type<none>], seq = [#acc.device_type<radeon>]}
    // NVIDIA: acc.loop vector tile({%arg1 : i32}) control
    // NVIDIA: attributes {auto_ = [#acc.device_type<none>]}
    // RADEON: acc.loop control
    // RADEON: attributes {seq = [#acc.device_type<none>]}
    acc.loop vector([#acc.device_type<nvidia>]) tile({%a : i32} [#acc.device_type<nvidia>]) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.terminator
  }
  return
}

// A data construct must keep an operand.
// CHECK-LABEL: func.func @only_clause
// NVIDIA: acc.data async(%arg0 : i32) {
// RADEON: acc.data if(%true) {
func.func @only_clause(%a: i32) {
  acc.data async(%a : i32 [#acc.device_type<nvidia>]) {
    acc.terminator
  }
  return
}
