// RUN: same-as-oracle %s

!line = !fir.box<!fir.array<?xf32>>
!grid = !fir.box<!fir.array<?x?xf32>>
!mask = !hlfir.expr<?x?x!fir.logical<4>>
!text = !hlfir.expr<!fir.char<1,?>>
!base = !fir.type<base{z:!fir.array<4xcomplex<f32>>}>
!child = !fir.type<child{z:!fir.array<4xcomplex<f32>>,n:i32}>
!growable = !fir.ref<!fir.box<!fir.heap<!fir.char<1,?>>>>

func.func @variables(%line: !line, %grid: !grid, %child: !fir.ref<!child>, %string: !fir.boxchar<1>,
                     %growable: !growable, %i: index, %shape: !fir.shape<1>, %scope: !fir.dscope) {
  %0:2 = hlfir.declare %line dummy_scope %scope skip_rebox {uniq_name = "line"} : (!line, !fir.dscope) -> (!line, !line)
  %1 = hlfir.designate %grid (%i, %i:%i:%i) shape %shape : (!grid, index, index, index, index, !fir.shape<1>) -> !line
  %2 = hlfir.designate %child{"z"} <%shape> (%i) imag : (!fir.ref<!child>, !fir.shape<1>, index) -> !fir.ref<f32>
  %3 = hlfir.designate %child{"z"} <%shape> real shape %shape : (!fir.ref<!child>, !fir.shape<1>, !fir.shape<1>) -> !fir.box<!fir.array<4xf32>>
  %4 = hlfir.designate %child{"n"} {fortran_attrs = #fir.var_attrs<target>} : (!fir.ref<!child>) -> !fir.ref<i32>
  %5 = hlfir.designate %string substr %i, %i typeparams %i : (!fir.boxchar<1>, index, index, index) -> !fir.boxchar<1>
  %6 = hlfir.parent_comp %child : (!fir.ref<!child>) -> !fir.ref<!base>
  %7 = hlfir.null !fir.ref<none>
  hlfir.assign %1 to %line temporary_lhs : !line, !line
  hlfir.assign %string to %growable realloc keep_lhs_len : !fir.boxchar<1>, !growable
  return
}

func.func @expressions(%line: !line, %temp: !fir.ref<!line>, %mold: !fir.class<!base>, %yes: i1,
                       %i: index, %shape: !fir.shape<1>) {
  %0 = hlfir.as_expr %line move %yes : (!line, i1) -> !hlfir.expr<?xf32>
  %1:3 = hlfir.associate %0(%shape) {uniq_name = "a"} : (!hlfir.expr<?xf32>, !fir.shape<1>) -> (!line, !fir.ref<!fir.array<?xf32>>, i1)
  hlfir.end_associate %1#0, %1#2 : !line, i1
  %2:2 = hlfir.copy_in %line to %temp handle_optional %yes : (!line, !fir.ref<!line>, i1) -> (!line, i1)
  hlfir.copy_out %temp, %2#1 to %line : (!fir.ref<!line>, i1, !line) -> ()
  %3 = hlfir.elemental %shape mold %mold unordered : (!fir.shape<1>, !fir.class<!base>) -> !hlfir.expr<?x!base?> {
  ^bb0(%j: index):
    hlfir.yield_element %mold : !fir.class<!base>
  }
  hlfir.destroy %3 finalize : !hlfir.expr<?x!base?>
  %4 = hlfir.apply %0, %i : (!hlfir.expr<?xf32>, index) -> f32
  %5 = hlfir.no_reassoc %4 : f32
  %6 = hlfir.shape_of %0 : (!hlfir.expr<?xf32>) -> !fir.shape<1>
  %7 = hlfir.get_extent %6 {dim = 0 : index} : (!fir.shape<1>) -> index
  %8 = hlfir.eval_in_mem shape %shape typeparams %i : (!fir.shape<1>, index) -> !hlfir.expr<?x!fir.char<1,?>> {
  ^bb0(%memory: !fir.ref<!fir.array<?x!fir.char<1,?>>>):
  }
  return
}

func.func @intrinsics(%line: !line, %grid: !grid, %mask: !mask, %dim: i32, %yes: i1, %x: f32,
                      %pair: !hlfir.expr<2xi32>) {
  %0 = hlfir.all %mask : (!mask) -> !fir.logical<4>
  %1 = hlfir.any %mask dim %dim : (!mask, i32) -> !hlfir.expr<?x!fir.logical<4>>
  %2 = hlfir.count %mask : (!mask) -> i64
  %3 = hlfir.sum %grid dim %dim mask %mask {fastmath = #arith.fastmath<fast>} : (!grid, i32, !mask) -> !hlfir.expr<?xf32>
  %4 = hlfir.product %line mask %yes : (!line, i1) -> f32
  %5 = hlfir.maxval %line : (!line) -> f32
  %6 = hlfir.minval %line dim %dim : (!line, i32) -> f32
  %7 = hlfir.maxloc %grid mask %mask back %yes : (!grid, !mask, i1) -> !hlfir.expr<2xi32>
  %8 = hlfir.minloc %line dim %dim : (!line, i32) -> i32
  %9 = hlfir.dot_product %line %line : (!line, !line) -> f32
  %10 = hlfir.matmul %grid %line : (!grid, !line) -> !hlfir.expr<?xf32>
  %11 = hlfir.matmul_transpose %grid %grid : (!grid, !grid) -> !hlfir.expr<?x?xf32>
  %12 = hlfir.transpose %grid : (!grid) -> !hlfir.expr<?x?xf32>
  %13 = hlfir.cshift %grid %pair dim %dim : (!grid, !hlfir.expr<2xi32>, i32) -> !hlfir.expr<?x?xf32>
  %14 = hlfir.eoshift %line %dim boundary %x dim %dim : (!line, i32, f32, i32) -> !hlfir.expr<?xf32>
  %15 = hlfir.reshape %line %pair pad %line order %pair : (!line, !hlfir.expr<2xi32>, !line, !hlfir.expr<2xi32>) -> !hlfir.expr<?x?xf32>
  return
}

func.func @strings(%a: !fir.boxchar<1>, %b: !fir.ref<!fir.char<1,4>>, %n: index, %yes: i1) {
  %0 = hlfir.concat %a, %b len %n : (!fir.boxchar<1>, !fir.ref<!fir.char<1,4>>, index) -> !text
  %1 = hlfir.set_length %0 len %n : (!text, index) -> !text
  %2 = hlfir.char_trim %1 : (!text) -> !text
  %3 = hlfir.get_length %2 : (!text) -> index
  %4 = hlfir.char_extremum max, %0, %1, %a : (!text, !text, !fir.boxchar<1>) -> !text
  %5 = hlfir.cmpchar sle %0 %1 : (!text, !text) -> i1
  %6 = hlfir.index %0 in %1 back %yes : (!text, !text, i1) -> i32
  return
}

func.func @assignments(%grid: !grid, %mask: !mask, %n: i32, %yes: i1, %x: !fir.ref<f32>, %shape: !fir.shape<1>) {
  hlfir.forall lb {
    hlfir.yield %n : i32
  } ub {
    hlfir.yield %n : i32
  } step {
    hlfir.yield %n : i32
  } (%i: i32) {
    %0 = hlfir.forall_index "i" %i : (i32) -> !fir.ref<i32>
    hlfir.forall_mask {
      hlfir.yield %yes : i1
    } do {
      hlfir.region_assign {
        hlfir.yield %n : i32
      } to {
        hlfir.elemental_addr %shape unordered : !fir.shape<1> {
        ^bb0(%j: index):
          hlfir.yield %x : !fir.ref<f32>
        } cleanup {
          fir.call @release() : () -> ()
        }
      } user_defined_assign (%from: i32) to (%to: !fir.ref<f32>) {
        fir.call @assign(%to, %from) : (!fir.ref<f32>, i32) -> ()
      }
    }
  }
  hlfir.where {
    hlfir.yield %mask : !mask cleanup {
      hlfir.destroy %mask : !mask
    }
  } do {
    hlfir.elsewhere mask {
      %0 = hlfir.exactly_once : !mask {
        hlfir.yield %mask : !mask
      }
      hlfir.yield %0 : !mask
    } do {
      hlfir.elsewhere do {
      }
    }
  }
  return
}
