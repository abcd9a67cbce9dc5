// RUN: acckiln-opt --acc-implicit-declare %s -o %t
// RUN: fir-opt-22 %t | FileCheck %s
// RUN: acckiln-opt --acc-implicit-declare %t | cmp - %t

// CHECK: @variable : memref<f32>{{$}}
// CHECK: @table {{.*}} {acc.declare = #acc.declare<dataClause = acc_copyin>}
// CHECK: @elsewhere : memref<2xf32>{{$}}
// CHECK: @declared {{.*}} {acc.declare = #acc.declare<dataClause = acc_create>}
memref.global @variable : memref<f32>
memref.global constant @table : memref<2xf32> = dense<1.0>
memref.global constant @elsewhere : memref<2xf32>
memref.global @declared : memref<f32> {acc.declare = #acc.declare<dataClause = acc_create>}

// CHECK: @in_routine {acc.declare = #acc.declare<dataClause = acc_copyin, implicit = true>}
// CHECK: @idle : f32
// CHECK: @_QMmE.dt.cell.4 {acc.declare = #acc.declare<dataClause = acc_copyin>}
// CHECK: @_QMmE.n.cell {acc.declare = #acc.declare<dataClause = acc_copyin>}
// CHECK: @in_recipe {acc.declare
// CHECK: @in_unused_recipe : f32
fir.global @in_routine : f32
fir.global @idle : f32
fir.global @_QMmE.dt.cell.4 constant : !fir.ref<i8> {
  %name = fir.address_of(@_QMmE.n.cell) : !fir.ref<i8>
  fir.has_value %name : !fir.ref<i8>
}
fir.global @_QMmE.n.cell constant : i8
fir.global @in_recipe : f32
fir.global @in_unused_recipe : f32

acc.private.recipe @used : !fir.ref<f32> init {
^bb0(%original: !fir.ref<f32>):
  %copy = fir.address_of(@in_recipe) : !fir.ref<f32>
  acc.yield %copy : !fir.ref<f32>
}
acc.private.recipe @unused : !fir.ref<f32> init {
^bb0(%original: !fir.ref<f32>):
  %copy = fir.address_of(@in_unused_recipe) : !fir.ref<f32>
  acc.yield %copy : !fir.ref<f32>
}

func.func @callee() {
  %address = fir.address_of(@in_routine) : !fir.ref<f32>
  %x = fir.load %address : !fir.ref<f32>
  %other = fir.address_of(@idle) : !fir.ref<f32>
  %idle:2 = hlfir.declare %other {uniq_name = "idle"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)
  %cell = fir.alloca !fir.type<_QMmTcellK4{x:f32}>
  return
}

// CHECK-LABEL: func.func @host(
// CHECK: [[V:%.*]] = memref.get_global @variable
// CHECK-NEXT: memref.get_global @elsewhere
// CHECK-NEXT: acc.parallel
// CHECK-NEXT: memref.copy [[V]], [[V]]
// CHECK-NEXT: memref.get_global @table
// CHECK-NEXT: memref.get_global @declared
func.func @host(%p: !fir.ref<f32>) {
  %own = acc.private varPtr(%p : !fir.ref<f32>) recipe(@used) -> !fir.ref<f32>
  acc.parallel private(%own : !fir.ref<f32>) {
    %a = memref.get_global @variable : memref<f32>
    %b = memref.get_global @variable : memref<f32>
    memref.copy %a, %b : memref<f32> to memref<f32>
    %c = memref.get_global @table : memref<2xf32>
    %d = memref.get_global @elsewhere : memref<2xf32>
    %e = memref.get_global @declared : memref<f32>
    func.call @callee() : () -> ()
    acc.yield
  }
  return
}
