// RUN: acckiln-opt --acc-specialize-for-device %s | fir-opt-22 | FileCheck %s
// acc-specialize-for-device leaves only the constant, the store and the return in @set_device.
func.func @set(%a: memref<f32>) attributes {acc.routine_info = #acc.routine_info<[@set_seq]>} {
  return
}
acc.routine @set_seq func(@set) seq
func.func @set_device(%a: memref<f32>) attributes {acc.specialized_routine = #acc.specialized_routine<@set_seq, <seq>, "set">} {
  %mapped = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  acc.data dataOperands(%mapped : memref<f32>) {
    %one = arith.constant 1.0 : f32
    memref.store %one, %mapped[] : memref<f32>
    acc.terminator
  }
  acc.wait
  return
}
// CHECK-LABEL: func.func @set_device
// CHECK-NEXT:    %[[ONE:.*]] = arith.constant 1.0
// CHECK-NEXT:    memref.store %[[ONE]], %arg0[]
// CHECK-NEXT:    return

acc.private.recipe @own : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() : memref<f32>
  acc.yield %copy : memref<f32>
}

// Elsewhere only what is nested in a compute construct changes. Loops and atomics stay.
// CHECK-LABEL: func.func @host_code
// CHECK-NEXT:    %[[OUTER:.*]] = acc.copyin
// CHECK-NEXT:    acc.parallel dataOperands(%[[OUTER]] : memref<f32>) {
// CHECK-NEXT:      %[[COPY:.*]] = memref.alloca()
// CHECK-NEXT:      acc.loop control
// CHECK-NEXT:        acc.atomic.write %arg1 = %arg3
// CHECK-NEXT:        acc.yield
// CHECK-NEXT:      }
// CHECK-NEXT:      memref.store %arg3, %[[COPY]][]
// CHECK-NEXT:      acc.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    acc.delete accPtr(%[[OUTER]]
// CHECK-NEXT:    acc.wait
func.func @host_code(%a: memref<f32>, %b: memref<f32>, %n: index, %x: f32) {
  %outer = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  acc.parallel dataOperands(%outer : memref<f32>) {
    %inner = acc.create varPtr(%b : memref<f32>) -> memref<f32>
    acc.enter_data dataOperands(%inner : memref<f32>)
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.atomic.write %inner = %x : memref<f32>, f32
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    %own = acc.private varPtr(%b : memref<f32>) recipe(@own) -> memref<f32>
    acc.serial private(%own : memref<f32>) {
      memref.store %x, %b[] : memref<f32>
      acc.yield
    }
    acc.delete accPtr(%inner : memref<f32>)
    acc.wait
    acc.yield
  }
  acc.delete accPtr(%outer : memref<f32>)
  acc.wait
  return
}
