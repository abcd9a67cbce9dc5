// RUN: acckiln-opt --offload-livein-value-canonicalization %s | fir-opt-22 --allow-unregistered-dialect | FileCheck %s

fir.global @declared {acc.declare = #acc.declare<dataClause = acc_create>} : !fir.array<8xf32>
fir.global @host : f32
memref.global constant @table : memref<4xf32> = dense<1.0>
memref.global @counter : memref<i32> {acc.declare = #acc.declare<dataClause = acc_create>}

// What only the construct uses moves, and what other code uses too is copied.
// CHECK-LABEL: func.func @move_or_copy
// CHECK-NEXT:    %[[OUTER:.*]] = arith.constant 8
// CHECK-NEXT:    acc.parallel {
// CHECK-NEXT:      %[[EIGHT:.*]] = arith.constant 8
// CHECK-NEXT:      %[[SHAPE:.*]] = fir.shape %[[EIGHT]], %arg0
// CHECK-NEXT:      %[[BOUNDS:.*]] = acc.bounds extent(%[[EIGHT]]
// CHECK-NEXT:      "demo.use"(%[[SHAPE]], %[[BOUNDS]], %[[EIGHT]])
// CHECK:         return %[[OUTER]]
func.func @move_or_copy(%n: index) -> index {
  %eight = arith.constant 8 : index
  %shape = fir.shape %eight, %n : (index, index) -> !fir.shape<2>
  %bounds = acc.bounds extent(%eight : index)
  acc.parallel {
    "demo.use"(%shape, %bounds, %eight) : (!fir.shape<2>, !acc.data_bounds_ty, index) -> ()
    acc.yield
  }
  return %eight : index
}

// CHECK-LABEL: func.func @globals
// CHECK:         %[[NUMBER:.*]] = fir.convert
// CHECK-NEXT:    %[[HOST:.*]] = fir.address_of(@host)
// CHECK-NEXT:    acc.kernels {
// CHECK-NEXT:      fir.address_of(@declared)
// CHECK-NEXT:      fir.shape
// CHECK-NEXT:      %[[ARRAY:.*]]:2 = hlfir.declare
// CHECK-NEXT:      memref.get_global @table
// CHECK-NEXT:      %[[CAST:.*]] = memref.cast
// CHECK-NEXT:      "demo.use"(%[[ARRAY]]#1, %[[NUMBER]], %[[HOST]], %[[CAST]])
func.func @globals(%n: index) {
  %address = fir.address_of(@declared) : !fir.ref<!fir.array<8xf32>>
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %array:2 = hlfir.declare %address(%shape) {uniq_name = "a"} : (!fir.ref<!fir.array<8xf32>>, !fir.shape<1>) -> (!fir.ref<!fir.array<8xf32>>, !fir.ref<!fir.array<8xf32>>)
  %number = fir.convert %address : (!fir.ref<!fir.array<8xf32>>) -> i64
  %host = fir.address_of(@host) : !fir.ref<f32>
  %table = memref.get_global @table : memref<4xf32>
  %cast = memref.cast %table : memref<4xf32> to memref<?xf32>
  acc.kernels {
    "demo.use"(%array#1, %number, %host, %cast) : (!fir.ref<!fir.array<8xf32>>, i64, !fir.ref<f32>, memref<?xf32>) -> ()
    acc.terminator
  }
  return
}

acc.private.recipe @own : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}

// A copy of the address would escape the private clause.
// CHECK-LABEL: func.func @named_by_clause
// CHECK-NEXT:    %[[COUNTER:.*]] = memref.get_global @counter
// CHECK:         acc.serial private
// CHECK-NEXT:      "demo.use"(%[[COUNTER]])
// CHECK:         acc.serial {
// CHECK-NEXT:      memref.get_global @counter
func.func @named_by_clause() {
  %counter = memref.get_global @counter : memref<i32>
  %own = acc.private varPtr(%counter : memref<i32>) recipe(@own) -> memref<i32>
  acc.serial private(%own : memref<i32>) {
    "demo.use"(%counter) : (memref<i32>) -> ()
    acc.yield
  }
  acc.serial {
    "demo.use"(%counter) : (memref<i32>) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @unreachable_ring
// CHECK:         acc.serial {
// CHECK-NEXT:      "demo.use"
func.func @unreachable_ring() {
  return
^never:
  %a = fir.convert %b : (i64) -> i32
  cf.br ^again
^again:
  %b = fir.convert %a : (i32) -> i64
  acc.serial {
    "demo.use"(%b) : (i64) -> ()
    acc.yield
  }
  cf.br ^never
}
