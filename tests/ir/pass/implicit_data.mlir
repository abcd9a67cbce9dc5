// RUN: acckiln-opt --acc-implicit-data %s | fir-opt-22 | FileCheck %s
// RUN: acckiln-opt --acc-implicit-data=enable-implicit-reduction-copy=false %s | FileCheck %s --check-prefix=STRICT

// CHECK-LABEL: acc.firstprivate.recipe @firstprivatization_memref_f32_ : memref<f32> init {
// CHECK: [[COPY:%.*]] = memref.alloca() : memref<f32>
// CHECK: acc.yield [[COPY]]
// CHECK: [[VALUE:%.*]] = memref.load %arg0[]
// CHECK: memref.store [[VALUE]], %arg1[]

// CHECK-LABEL: func.func @by_construct(
// CHECK: [[S:%.*]] = acc.firstprivate varPtr(%arg0 : memref<f32>) async(%arg2 : index) recipe(@firstprivatization_memref_f32_)
// CHECK-NEXT: [[A:%.*]] = acc.copyin varPtr(%arg1 : memref<?xf32>) async(%arg2 : index) {{.*}} acc_copy>, implicit = true
// CHECK-NEXT: acc.parallel dataOperands([[A]] : memref<?xf32>) async(%arg2 : index) firstprivate([[S]] : memref<f32>)
// CHECK-NEXT: memref.load [[S]][]
// CHECK-NEXT: memref.store %{{.*}}, [[A]][%arg2]
// CHECK: acc.copyout accPtr([[A]] : memref<?xf32>) async(%arg2 : index) to varPtr(%arg1
// CHECK-NEXT: [[S:%.*]] = acc.copyin varPtr(%arg0 : memref<f32>) {{.*}} acc_copy>
// CHECK-NEXT: acc.kernels dataOperands([[S]] : memref<f32>)
func.func @by_construct(%s: memref<f32>, %a: memref<?xf32>, %i: index) {
  acc.parallel async(%i : index) {
    %x = memref.load %s[] : memref<f32>
    memref.store %x, %a[%i] : memref<?xf32>
    acc.yield
  }
  acc.kernels {
    %x = memref.load %s[] : memref<f32>
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue present>}
  return
}

// CHECK-LABEL: func.func @named_already(
// CHECK-NEXT: [[A:%.*]] = acc.present
// CHECK-NEXT: acc.serial dataOperands([[A]] : memref<4xf32>) {
// CHECK-NEXT: memref.load [[A]][
func.func @named_already(%a: memref<4xf32>, %i: index) {
  %d = acc.present varPtr(%a : memref<4xf32>) -> memref<4xf32>
  acc.serial dataOperands(%d : memref<4xf32>) {
    %x = memref.load %a[%i] : memref<4xf32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// A global is one variable wherever its address is taken, and a `declare` ends at its exit.
// CHECK-LABEL: func.func @declared(
// CHECK: acc.declare_enter
// CHECK: acc.present varPtr(
// CHECK: acc.declare_exit
// CHECK-NEXT: acc.firstprivate varPtr(
memref.global @global : memref<f32>
func.func @declared(%x: f32) {
  %g = memref.get_global @global : memref<f32>
  %d = acc.create varPtr(%g : memref<f32>) -> memref<f32>
  %token = acc.declare_enter dataOperands(%d : memref<f32>)
  %again = memref.get_global @global : memref<f32>
  acc.serial {
    memref.store %x, %again[] : memref<f32>
    acc.yield
  }
  acc.declare_exit token(%token) dataOperands(%d : memref<f32>)
  acc.serial {
    memref.store %x, %again[] : memref<f32>
    acc.yield
  }
  return
}

acc.reduction.recipe @sum : memref<i32> reduction_operator <add> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
} combiner {
^bb0(%left: memref<i32>, %right: memref<i32>):
  acc.yield %left : memref<i32>
}

// CHECK-LABEL: func.func @reduced(
// CHECK-NEXT: [[S:%.*]] = acc.copyin varPtr(%arg0 {{.*}} acc_reduction>
// CHECK: acc.reduction varPtr([[S]]
// CHECK: acc.copyout accPtr([[S]]
// STRICT-LABEL: func.func @reduced(
// STRICT-NEXT: acc.firstprivate varPtr(%arg0
func.func @reduced(%s: memref<i32>, %n: i32) {
  acc.parallel {
    %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop reduction(%r : memref<i32>) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      memref.store %i, %s[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @sizes(
// CHECK: [[ROWS:%.*]] = acc.bounds {{.*}} extent(%c3 : index)
// CHECK: [[COLUMNS:%.*]] = acc.bounds {{.*}} extent(%arg1 : index)
// CHECK-NEXT: acc.copyin varPtr({{.*}}) bounds([[ROWS]], [[COLUMNS]]) {{.*}} name = "a"}
// CHECK-NEXT: acc.present varPtr(%arg0
// CHECK-NEXT: acc.present varPtr(%arg2 : !llvm.ptr)
func.func private @use(!fir.ref<!fir.array<3x?xf32>>, !fir.ref<!fir.array<3x?xf32>>, !llvm.ptr)
func.func @sizes(%a: !fir.ref<!fir.array<3x?xf32>>, %n: index, %p: !llvm.ptr) {
  %shape = fir.shape %n, %n : (index, index) -> !fir.shape<2>
  %d = fir.declare %a(%shape) {uniq_name = "_QFsizesEa"} : (!fir.ref<!fir.array<3x?xf32>>, !fir.shape<2>) -> !fir.ref<!fir.array<3x?xf32>>
  acc.serial {
    func.call @use(%d, %a, %p) : (!fir.ref<!fir.array<3x?xf32>>, !fir.ref<!fir.array<3x?xf32>>, !llvm.ptr) -> ()
    acc.yield
  }
  return
}

// Both results of a declaration share a clause, and an absent descriptor is not read.
// CHECK-LABEL: func.func @both_results(
// CHECK: [[A:%.*]] = acc.copyin var(%{{.*}}#0
// CHECK-NEXT: acc.serial
// CHECK: fir.is_present [[A]]
// CHECK-NEXT: [[ADDRESS:%.*]] = fir.if
// CHECK-NEXT: fir.box_addr [[A]]
// CHECK: fir.is_present [[ADDRESS]]
func.func @both_results(%a: !fir.ref<!fir.array<?xf32>>, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %d:2 = hlfir.declare %a(%shape) {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "a"} : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>) -> (!fir.box<!fir.array<?xf32>>, !fir.ref<!fir.array<?xf32>>)
  acc.serial {
    %x = fir.is_present %d#1 : (!fir.ref<!fir.array<?xf32>>) -> i1
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @circle(
// CHECK: acc.copyin
func.func @circle() {
  return
^unreachable:
  %a = fir.convert %b : (!fir.ptr<f32>) -> !fir.ref<f32>
  %b = fir.convert %a : (!fir.ref<f32>) -> !fir.ptr<f32>
  acc.serial {
    %x = fir.load %a : !fir.ref<f32>
    acc.yield
  }
  return
}
