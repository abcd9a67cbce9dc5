// RUN: acckiln-opt --acc-legalize-serial %s | fir-opt-22 | FileCheck %s --implicit-check-not=acc.serial

// Every clause, attribute and block carries over.
// CHECK-LABEL: func.func @clauses
// CHECK:         %[[DATA:.*]] = acc.copyin
// CHECK:         %[[OWN:.*]] = acc.private
// CHECK:         %[[ONE:.*]] = arith.constant 1 : i32
// CHECK:         acc.parallel combined(loop) dataOperands(%[[DATA]] : !fir.ref<f32>) async(%arg1 : i32 [#acc.device_type<nvidia>])
// CHECK-SAME:      num_gangs({%[[ONE]] : i32}) num_workers(%[[ONE]] : i32) private(%[[OWN]] : !fir.ref<f32>) vector_length(%[[ONE]] : i32)
// CHECK-SAME:      wait({devnum: %arg1 : i32, %arg1 : i32}) self(%arg2) if(%arg2) {
// CHECK-NEXT:      cf.br ^bb1
// CHECK-NEXT:    ^bb1:
// CHECK-NEXT:      acc.yield
// CHECK-NEXT:    } attributes {defaultAttr = #acc<defaultvalue present>, demo.mark}
func.func @clauses(%x: !fir.ref<f32>, %queue: i32, %c: i1) {
  %data = acc.copyin varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
  %own = acc.private varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
  acc.serial combined(loop) dataOperands(%data : !fir.ref<f32>) async(%queue : i32 [#acc.device_type<nvidia>]) private(%own : !fir.ref<f32>) wait({devnum: %queue : i32, %queue : i32}) self(%c) if(%c) {
    cf.br ^next
  ^next:
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue present>, demo.mark}
  return
}

// CHECK-LABEL: func.func @nested
// CHECK-COUNT-3: acc.parallel num_gangs
func.func @nested() {
  acc.serial {
    acc.serial {
    }
    acc.yield
  }
  acc.serial {
    acc.yield
  }
  return
}
