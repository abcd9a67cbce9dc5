// Generic ops that no custom form could stand for. LLVM accepts some, and crashes on others.
// RUN: acckiln-opt --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @+1 {{requires a callee}}
  "fir.call"() : () -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{an attribute dictionary for each}}
  "fir.call"(%n) <{callee = @g, arg_attrs = []}> : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{requires 'value' or 'xlist'}}
  %0 = "fir.string_lit"() {size = 1} : () -> !fir.char<1>
  return
}

// -----

func.func @f(%p: !fir.ref<i32>) {
  // expected-error @+1 {{'res' must be 'i32'}}
  %0 = "fir.load"(%p) : (!fir.ref<i32>) -> f32
  return
}

// -----

func.func @f(%p: !fir.ref<!fir.type<t{a:i32}>>) {
  // expected-error @+1 {{has no field #1}}
  %0 = "fir.coordinate_of"(%p) <{baseType = i32, field_indices = array<i32: 1>}> : (!fir.ref<!fir.type<t>>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{incorrect number of compare operands}}
  "fir.select_case"(%n)[^next] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [#fir.point], compare_operand_offsets = array<i32: 1>, target_operand_offsets = array<i32: 0>} : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>, %i: index) {
  // expected-error @+1 {{three for a triplet}}
  %0 = "hlfir.designate"(%b, %i) <{is_triplet = array<i1: true>, operandSegmentSizes = array<i32: 1, 0, 1, 0, 0, 0>}> : (!fir.box<!fir.array<?xf32>>, index) -> !fir.box<!fir.array<?xf32>>
  return
}
