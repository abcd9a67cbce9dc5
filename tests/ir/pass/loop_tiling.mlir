// RUN: acckiln-opt --acc-loop-tiling=default-tile-size=16 --verify-diagnostics %s | fir-opt-22 --allow-unregistered-dialect | FileCheck %s

acc.private.recipe @own : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}

acc.reduction.recipe @sum : i32 reduction_operator <add> init {
^bb0(%original: i32):
  %zero = arith.constant 0 : i32
  acc.yield %zero : i32
} combiner {
^bb0(%left: i32, %right: i32):
  %sum = arith.addi %left, %right : i32
  acc.yield %sum : i32
}

// The first size is the innermost loop's.
// CHECK-LABEL: func.func @levels
// CHECK-DAG:     %[[STAR:.*]] = arith.constant 16 : index
// CHECK-DAG:     %[[FOUR:.*]] = arith.constant 4 : index
// CHECK:         acc.loop gang worker(%arg0 : i32) control({{.*}} step (%[[STAR]], %[[FOUR]] : index, index) {
// CHECK:           acc.loop vector control(%[[I:.*]] : i32, %[[J:.*]] : i32) {{.*}} step (%arg1, %arg1 : i32, i32) {
// CHECK-NEXT:        "demo.use"(%[[I]], %[[J]])
// CHECK:           } attributes {collapse = [2], {{.*}} inclusiveUpperbound = array<i1: true, true>, independent
// CHECK:         } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent
func.func @levels(%n: i32, %step: i32) {
  %four = arith.constant 4 : i32
  %star = arith.constant -1 : i32
  acc.loop gang worker(%n : i32) vector tile({%four : i32, %star : i32}) control(%i : i32, %j : i32) = (%four, %n : i32, i32) to (%n, %four : i32, i32) step (%step, %step : i32, i32) {
    "demo.use"(%i, %j) : (i32, i32) -> ()
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: func.func @variables
// CHECK:         %[[OWN:.*]] = acc.private
// CHECK:         %[[OUTER:.*]] = acc.reduction
// CHECK:         acc.loop gang reduction(%[[OUTER]] : memref<i32>) control
// CHECK:           %[[INNER:.*]] = acc.reduction varPtr(%[[OUTER]]
// CHECK-NEXT:      acc.loop worker private(%[[OWN]] : memref<i32>) reduction(%[[INNER]] : memref<i32>) control
// CHECK-NEXT:        "demo.use"(%[[OWN]], %[[INNER]])
// CHECK:         acc.loop private({{.*}}) reduction({{.*}}) control
// CHECK-NOT:       acc.reduction
// CHECK:           acc.loop control
func.func @variables(%n: index, %x: memref<i32>, %y: memref<i32>) {
  %own = acc.private varPtr(%x : memref<i32>) recipe(@own) -> memref<i32>
  %sum = acc.reduction varPtr(%y : memref<i32>) recipe(@sum) -> memref<i32>
  acc.loop gang worker private(%own : memref<i32>) tile({%n : index}) reduction(%sum : memref<i32>) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    "demo.use"(%own, %sum) : (memref<i32>, memref<i32>) -> ()
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  acc.loop private(%own : memref<i32>) tile({%n : index}) reduction(%sum : memref<i32>) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: func.func @left_alone
// CHECK-COUNT-2: acc.loop tile
// CHECK-NOT:     acc.loop
func.func @left_alone(%n: index) {
  // expected-warning @below {{the loop is not tiled: its sizes depend on the device type}}
  acc.loop tile({%n : index} [#acc.device_type<nvidia>]) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  // expected-warning @below {{the loop is not tiled: it has no induction variable}}
  acc.loop tile({%n : index}) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], unstructured}
  return
}
