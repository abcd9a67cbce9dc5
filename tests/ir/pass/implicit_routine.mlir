// RUN: acckiln-opt --acc-implicit-routine %s | fir-opt-22 | FileCheck %s --check-prefixes=CHECK,ANY --implicit-check-not='acc.routine @'
// RUN: acckiln-opt --acc-implicit-routine=device-type=nvidia %s | FileCheck %s --check-prefixes=CHECK,NVIDIA --implicit-check-not='acc.routine @'

// CHECK: acc.routine @acc_routine_1 func(@bound)
acc.routine @acc_routine_1 func(@bound) bind(@on_nvidia [#acc.device_type<nvidia>]) seq
func.func @bound() attributes {acc.routine_info = #acc.routine_info<[@acc_routine_1]>} {
  call @behind_bound() : () -> ()
  return
}
// ANY: acc.routine @{{.*}} func(@behind_bound) implicit
// NVIDIA: acc.routine @{{.*}} func(@on_nvidia) implicit
func.func private @behind_bound()
func.func @on_nvidia() {
  return
}

// CHECK: acc.routine [[PING:@.*]] func(@ping) implicit
// CHECK-NEXT: func.func @ping() attributes {acc.routine_info = #acc.routine_info<{{\[}}[[PING]]]>}
// CHECK: acc.routine @{{.*}} func(@pong) implicit
// CHECK: acc.routine @{{.*}} func(@addressed) implicit
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  call @ping() : () -> ()
  return
}
func.func private @addressed()
func.func private @_FortranAAbort() attributes {fir.runtime}
func.func private @only_on_host()

func.func @host() {
  call @only_on_host() : () -> ()
  acc.kernels {
    func.call @ping() : () -> ()
    fir.call @_FortranAAbort() : () -> ()
    fir.call @undeclared() : () -> ()
    %f = fir.address_of(@addressed) : () -> ()
    fir.call %f() : () -> ()
    acc.terminator
  }
  return
}
