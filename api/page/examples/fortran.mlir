// flang-22 -fc1 -fopenacc -emit-hlfir of:
//
//   subroutine saxpy(a, x, y)
//     real :: a, x(1024), y(1024)
//     integer :: i
//     !$acc parallel loop copyin(x) copy(y)
//     do i = 1, 1024
//       y(i) = a * x(i) + y(i)
//     end do
//   end
module attributes {fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = ""} {
  acc.private.recipe @privatization_ref_i32 : !fir.ref<i32> init {
  ^bb0(%arg0: !fir.ref<i32>):
    %0 = fir.alloca i32
    %1:2 = hlfir.declare %0 {uniq_name = "acc.private.init"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
    acc.yield %1#0 : !fir.ref<i32>
  }
  func.func @_QPsaxpy(%arg0: !fir.ref<f32> {fir.bindc_name = "a"}, %arg1: !fir.ref<!fir.array<1024xf32>> {fir.bindc_name = "x"}, %arg2: !fir.ref<!fir.array<1024xf32>> {fir.bindc_name = "y"}) {
    %0 = fir.dummy_scope : !fir.dscope
    %1:2 = hlfir.declare %arg0 dummy_scope %0 arg 1 {uniq_name = "_QFsaxpyEa"} : (!fir.ref<f32>, !fir.dscope) -> (!fir.ref<f32>, !fir.ref<f32>)
    %2 = fir.alloca i32 {bindc_name = "i", uniq_name = "_QFsaxpyEi"}
    %3:2 = hlfir.declare %2 {uniq_name = "_QFsaxpyEi"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
    %c1024 = arith.constant 1024 : index
    %4 = fir.shape %c1024 : (index) -> !fir.shape<1>
    %5:2 = hlfir.declare %arg1(%4) dummy_scope %0 arg 2 {uniq_name = "_QFsaxpyEx"} : (!fir.ref<!fir.array<1024xf32>>, !fir.shape<1>, !fir.dscope) -> (!fir.ref<!fir.array<1024xf32>>, !fir.ref<!fir.array<1024xf32>>)
    %c1024_0 = arith.constant 1024 : index
    %6 = fir.shape %c1024_0 : (index) -> !fir.shape<1>
    %7:2 = hlfir.declare %arg2(%6) dummy_scope %0 arg 3 {uniq_name = "_QFsaxpyEy"} : (!fir.ref<!fir.array<1024xf32>>, !fir.shape<1>, !fir.dscope) -> (!fir.ref<!fir.array<1024xf32>>, !fir.ref<!fir.array<1024xf32>>)
    %8 = acc.copyin varPtr(%5#0 : !fir.ref<!fir.array<1024xf32>>) -> !fir.ref<!fir.array<1024xf32>> {name = "x"}
    %9 = acc.copyin varPtr(%7#0 : !fir.ref<!fir.array<1024xf32>>) -> !fir.ref<!fir.array<1024xf32>> {dataClause = #acc<data_clause acc_copy>, name = "y"}
    acc.parallel combined(loop) dataOperands(%8, %9 : !fir.ref<!fir.array<1024xf32>>, !fir.ref<!fir.array<1024xf32>>) {
      %10 = fir.dummy_scope : !fir.dscope
      %11:2 = hlfir.declare %8(%4) dummy_scope %10 arg 2 {uniq_name = "_QFsaxpyEx"} : (!fir.ref<!fir.array<1024xf32>>, !fir.shape<1>, !fir.dscope) -> (!fir.ref<!fir.array<1024xf32>>, !fir.ref<!fir.array<1024xf32>>)
      %12:2 = hlfir.declare %9(%6) dummy_scope %10 arg 3 {uniq_name = "_QFsaxpyEy"} : (!fir.ref<!fir.array<1024xf32>>, !fir.shape<1>, !fir.dscope) -> (!fir.ref<!fir.array<1024xf32>>, !fir.ref<!fir.array<1024xf32>>)
      %c1_i32 = arith.constant 1 : i32
      %c1024_i32 = arith.constant 1024 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %13 = acc.private varPtr(%3#0 : !fir.ref<i32>) recipe(@privatization_ref_i32) -> !fir.ref<i32> {implicit = true, name = "i"}
      acc.loop combined(parallel) private(%13 : !fir.ref<i32>) control(%arg3 : i32) = (%c1_i32 : i32) to (%c1024_i32 : i32)  step (%c1_i32_1 : i32) {
        %14:2 = hlfir.declare %13 {uniq_name = "_QFsaxpyEi"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
        fir.store %arg3 to %14#0 : !fir.ref<i32>
        %15 = fir.load %1#0 : !fir.ref<f32>
        %16 = fir.load %14#0 : !fir.ref<i32>
        %17 = fir.convert %16 : (i32) -> i64
        %18 = hlfir.designate %11#0 (%17)  : (!fir.ref<!fir.array<1024xf32>>, i64) -> !fir.ref<f32>
        %19 = fir.load %18 : !fir.ref<f32>
        %20 = arith.mulf %15, %19 fastmath<contract> : f32
        %21 = fir.load %14#0 : !fir.ref<i32>
        %22 = fir.convert %21 : (i32) -> i64
        %23 = hlfir.designate %12#0 (%22)  : (!fir.ref<!fir.array<1024xf32>>, i64) -> !fir.ref<f32>
        %24 = fir.load %23 : !fir.ref<f32>
        %25 = arith.addf %20, %24 fastmath<contract> : f32
        %26 = fir.load %14#0 : !fir.ref<i32>
        %27 = fir.convert %26 : (i32) -> i64
        %28 = hlfir.designate %12#0 (%27)  : (!fir.ref<!fir.array<1024xf32>>, i64) -> !fir.ref<f32>
        hlfir.assign %25 to %28 : f32, !fir.ref<f32>
        acc.yield
      } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
      acc.yield
    }
    acc.copyout accPtr(%9 : !fir.ref<!fir.array<1024xf32>>) to varPtr(%7#0 : !fir.ref<!fir.array<1024xf32>>) {dataClause = #acc<data_clause acc_copy>, name = "y"}
    acc.delete accPtr(%8 : !fir.ref<!fir.array<1024xf32>>) {dataClause = #acc<data_clause acc_copyin>, name = "x"}
    return
  }
}
