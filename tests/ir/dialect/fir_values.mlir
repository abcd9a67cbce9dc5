// RUN: same-as-oracle %s

!base = !fir.type<base{n:i32}>

fir.global @declared : i32
fir.global common @block(dense<0> : vector<8xi8>) {alignment = 4 : i64} : !fir.array<8xi8>
fir.global linkonce_odr @table(dense<[1.5, 2.5]> : tensor<2xf32>) constant target : !fir.array<2xf32>
fir.global weak @"odd name"(7 : i32) {data_attr = #cuf.cuda<constant>} : i32

fir.global internal @filled constant : !fir.array<3x4xi32> {
  fir.global_len n, 4 : i32
  %one = arith.constant 1 : i32
  %0 = fir.undefined !fir.array<3x4xi32>
  %1 = fir.insert_value %0, %one, [0 : index, 0 : index] : (!fir.array<3x4xi32>, i32) -> !fir.array<3x4xi32>
  %2 = fir.insert_on_range %1, %one from (2, 0) to (1, 3) : (!fir.array<3x4xi32>, i32) -> !fir.array<3x4xi32>
  %3 = fir.insert_on_range %2, %one from (1, 1) to (1, 1) : (!fir.array<3x4xi32>, i32) -> !fir.array<3x4xi32>
  fir.has_value %3 : !fir.array<3x4xi32>
}

fir.type_info @base abstract noinit nodestroy nofinal : !base
fir.type_info @child extends !base {demo.note} : !fir.type<child{n:i32,list:!fir.array<2xi32>}> dispatch_table {
  fir.dt_entry area, @constants
  fir.dt_entry "draw", @constants deferred
} component_info {
  fir.dt_component "list" lbs [-1] init @table
  fir.dt_component "n"
}

func.func @constants() {
  fir.use_stmt "whole"
  fir.use_stmt "part" only_symbols[[@table]] renames[[#fir.use_rename<"mine", @declared>]]
  %0 = fir.string_lit "caf\C3\A9 \22"(7) : !fir.char<1>
  %1 = fir.string_lit [104, 105](2) : !fir.char<2,2>
  %2 = fir.string_lit dense<[104, 105]> : vector<2xi32>(2) : !fir.char<4,2>
  %3 = fir.zero_bits !fir.ptr<i32>
  %4 = fir.absent !fir.boxchar<1>
  %5 = fir.address_of(@declared) : !fir.ref<i32>
  %6 = fir.type_desc !base
  %7 = fir.convert %3 : (!fir.ptr<i32>) -> i64
  %8 = fir.no_reassoc %7 : i64
  return
}

func.func @complex(%z: complex<f32>) {
  %0 = fir.addc %z, %z {fastmath = #arith.fastmath<contract>} : complex<f32>
  %1 = fir.subc %z, %z : complex<f32>
  %2 = fir.mulc %z, %z : complex<f32>
  %3 = fir.divc %z, %z : complex<f32>
  %4 = fir.negc %z : complex<f32>
  %5 = fir.cmpc "oeq", %z, %z : complex<f32>
  %6 = fir.cmpc "une", %z, %z {fastmath = #arith.fastmath<fast>} : complex<f32>
  %7 = fir.extract_value %z, [1 : index] : (complex<f32>) -> f32
  return
}
