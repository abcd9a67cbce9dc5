// The input is written as the earlier passes would leave it, so none of them runs.
// RUN: acckiln-opt --acc-lower-to-runtime %s -o %t && FileCheck %s <%t
// Whenever the images are embedded, the kernels go and the table of images gets its value.
// RUN: acckiln-kernels --arch=emu %t | FileCheck %s --check-prefix=EMBEDDED --implicit-check-not=acckiln_kernels --implicit-check-not=acckiln.stage
// EMBEDDED: sym_name = "acckiln_images", value = "emu\00{{.*}}\7FELF
module attributes {acckiln.stage = "acc-legalize-device"} {
  // CHECK-LABEL: func.func @run(
  // CHECK:      %[[OFFLOADS:.*]] = call @acckiln_offloads(
  // CHECK:      %[[CONDITION:.*]] = arith.cmpi ne, %[[OFFLOADS]]
  // CHECK-NEXT: scf.if %[[CONDITION]]
  // CHECK:        call @acckiln_begin(%[[DIRECTIVE:[0-9]+]],
  // CHECK:        llvm.call @acckiln_clauses(%[[DIRECTIVE]], %{{[0-9]+}}, %arg0)
  // CHECK:        call @acckiln_enter(%[[DIRECTIVE]])
  // CHECK-NOT:    acckiln_device_address
  // CHECK:        %[[NUMBER:.*]] = arith.constant 1 : i64
  // CHECK:        call @acckiln_launch(%[[DIRECTIVE]], %{{[0-9]+}}, %[[NUMBER]], %{{[0-9]+}}, %{{[0-9]+}}, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1)
  // CHECK:        call @acckiln_exit(%[[DIRECTIVE]])
  // CHECK:      call @acckiln_wait_for_all(
  func.func @run(%a: !llvm.ptr, %size: i64) {
    %offloads = "acckiln.has_device"() : () -> i1
    scf.if %offloads {
      %d = acc.copyin varPtr(%a : !llvm.ptr) varType(i32) -> !llvm.ptr
      acc.kernel_environment dataOperands(%d : !llvm.ptr) {
        "acckiln.launch"(%size, %size, %size, %size, %size, %size, %d) <{kernel = @acckiln_kernels::@second, operandSegmentSizes = array<i32: 3, 1, 1, 1, 1>}> : (i64, i64, i64, i64, i64, i64, !llvm.ptr) -> ()
      }
      acc.delete accPtr(%d : !llvm.ptr) {dataClause = #acc<data_clause acc_copyin>}
    }
    acc.wait
    return
  }
  module @acckiln_kernels {
    func.func @first() attributes {acckiln.grid = array<i64: 1, 1, 1>} {
      return
    }
    func.func @second(%a: !llvm.ptr) attributes {acckiln.combines, acckiln.grid = array<i64: 1, 1, 1>} {
      return
    }
  }
}

// CHECK-LABEL: llvm.func internal @acckiln.start()
// CHECK:       call @acckiln_add_unit(
// CHECK:       call @acckiln_add_kernel({{.*}}, %c0_i64{{[_0-9]*}})
// CHECK:       call @acckiln_add_kernel({{.*}}, %c1_i64{{[_0-9]*}})
// CHECK:       call @acckiln_add_images(
// CHECK:       llvm.mlir.global external constant @acckiln_images()
