// RUN: acckiln-opt --acc-specialize-routines %s -o %t
// RUN: fir-opt-22 %t | FileCheck %s
// RUN: acckiln-opt --acc-specialize-routines %t | cmp - %t
// RUN: acckiln-opt --pipeline=device %s | fir-opt-22 | FileCheck %s --check-prefix=DEVICE
// RUN: acckiln-opt --pipeline=device,host-fallback %s | fir-opt-22 | FileCheck %s --check-prefix=HOST --implicit-check-not=_acc_ --implicit-check-not=tuned

acc.routine @wide func(@work) gang(dim: 2 : i64)
acc.routine @narrow func(@work) vector
acc.routine @hidden func(@leaf) seq nohost
acc.routine @needed func(@shared) seq nohost
acc.routine @renamed func(@wrapper) bind("generic", "tuned" [#acc.device_type<nvidia>]) seq

// CHECK-LABEL: func.func @work()
// CHECK-NEXT: acc.wait
// CHECK-NEXT: call @shared()
// CHECK-DAG: func.func @work_acc_gang_dim2() attributes {acc.specialized_routine = #acc.specialized_routine<@wide, <gang_dim2>, "work">}
// CHECK-DAG: func.func @work_acc_vector() attributes {acc.specialized_routine = #acc.specialized_routine<@narrow, <vector>, "work">}
// CHECK: call @shared_acc_seq() {acc.host_symbol = @shared}
// DEVICE-LABEL: func.func @work_acc_vector()
// DEVICE-NEXT: call @shared_acc_seq()
func.func @work() attributes {acc.routine_info = #acc.routine_info<[@wide, @narrow]>} {
  acc.wait
  call @shared() : () -> ()
  return
}

// CHECK-LABEL: func.func private @leaf() attributes {{.*}}>}{{$}}
// CHECK-NEXT: func.func @leaf_acc_seq()
// HOST: func.func @leaf() {
func.func @leaf() attributes {acc.routine_info = #acc.routine_info<[@hidden]>} {
  return
}

// Host code calls this one, so it keeps its body.
// CHECK-LABEL: func.func @shared()
// CHECK-NEXT: return
func.func @shared() attributes {acc.routine_info = #acc.routine_info<[@needed]>} {
  return
}

// CHECK-LABEL: func.func @wrapper()
// CHECK-NOT: @wrapper_acc
// CHECK: func.func private @generic() attributes {acc.specialized_routine = #acc.specialized_routine<@renamed, <seq>, "wrapper">}{{$}}
func.func @wrapper() attributes {acc.routine_info = #acc.routine_info<[@renamed]>} {
  return
}

// CHECK-LABEL: func.func @host(
// CHECK-NEXT: call @work()
// CHECK: call @work_acc_gang_dim2()
// CHECK: call @work_acc_vector()
// CHECK: call @generic() {acc.host_symbol = @wrapper}
// CHECK: constant {acc.host_symbol = @leaf} @leaf_acc_seq
// DEVICE: call @tuned()
// HOST-LABEL: func.func @host(
// HOST: call @wrapper()
// HOST: constant @leaf :
func.func @host(%n: index) {
  call @work() : () -> ()
  acc.parallel {
    func.call @work() : () -> ()
    acc.loop worker control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      func.call @work() : () -> ()
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    func.call @wrapper() : () -> ()
    %f = func.constant @leaf : () -> ()
    acc.yield
  }
  return
}
