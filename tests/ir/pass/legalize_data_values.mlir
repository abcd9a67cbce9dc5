// RUN: same-as-oracle %s --openacc-legalize-data-values
// RUN: same-as-oracle %s --openacc-legalize-data-values=host-to-device=false
// RUN: same-as-oracle %s '--pass-pipeline=builtin.module(func.func(openacc-legalize-data-values{apply-to-acc-data-construct=false}))'
// RUN: acckiln-opt --openacc-legalize-data-values %s | FileCheck %s

acc.private.recipe @own : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() : memref<f32>
  acc.yield %copy : memref<f32>
}

// The innermost clause wins, and a data construct's host code keeps the host's variable.
// CHECK-LABEL: func.func @nested
// CHECK:         %[[DATA:.*]] = acc.copyin
// CHECK:         "demo.host"(%arg0)
// CHECK:         "demo.kernel"(%[[DATA]], %[[DATA]])
// CHECK:         %[[OWN:.*]] = acc.private varPtr(%[[DATA]]
// CHECK:         "demo.loop"(%[[OWN]], %[[OWN]])
func.func @nested(%a: memref<f32>, %n: index) {
  %data = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  acc.data dataOperands(%data : memref<f32>) {
    "demo.host"(%a) : (memref<f32>) -> ()
    acc.parallel {
      "demo.kernel"(%a, %data) : (memref<f32>, memref<f32>) -> ()
      %own = acc.private varPtr(%a : memref<f32>) recipe(@own) -> memref<f32>
      acc.loop private(%own : memref<f32>) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
        "demo.loop"(%a, %own) : (memref<f32>, memref<f32>) -> ()
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    }
    %first = acc.present varPtr(%a : memref<f32>) -> memref<f32>
    %second = acc.present varPtr(%a : memref<f32>) -> memref<f32>
    acc.kernels dataOperands(%first, %second : memref<f32>, memref<f32>) {
      "demo.kernel"(%a, %second) : (memref<f32>, memref<f32>) -> ()
      acc.terminator
    }
    acc.terminator
  }
  %address = acc.use_device varPtr(%a : memref<f32>) -> memref<f32>
  acc.host_data dataOperands(%address : memref<f32>) {
    "demo.library"(%a, %address) : (memref<f32>, memref<f32>) -> ()
    acc.terminator
  }
  acc.declare dataOperands(%data : memref<f32>) {
    acc.serial {
      "demo.kernel"(%a, %data) : (memref<f32>, memref<f32>) -> ()
      acc.yield
    }
    acc.terminator
  }
  return
}

// Only code that the enter dominates and an exit post-dominates changes.
// CHECK-LABEL: func.func @declared
// CHECK:         %[[DECLARED:.*]] = acc.create
// CHECK:         "demo.before"(%arg0)
// CHECK:         "demo.may_escape"(%arg0)
// CHECK:         "demo.in_loop"(%[[DECLARED]])
// CHECK:         "demo.after"(%arg0)
func.func @declared(%a: memref<f32>, %go: i1) {
  %declared = acc.create varPtr(%a : memref<f32>) -> memref<f32>
  acc.serial {
    "demo.before"(%a) : (memref<f32>) -> ()
    acc.yield
  }
  %token = acc.declare_enter dataOperands(%declared : memref<f32>)
  acc.serial {
    "demo.may_escape"(%a) : (memref<f32>) -> ()
    acc.yield
  }
  cf.cond_br %go, ^loop, ^escape
^escape:
  return
^loop:
  acc.serial {
    "demo.in_loop"(%a) : (memref<f32>) -> ()
    acc.yield
  }
  cf.cond_br %go, ^loop, ^leave
^leave:
  acc.declare_exit token(%token) dataOperands(%declared : memref<f32>)
  acc.serial {
    "demo.after"(%a) : (memref<f32>) -> ()
    acc.yield
  }
  return
}
