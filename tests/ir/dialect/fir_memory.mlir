// RUN: same-as-oracle %s

!point = !fir.type<point{x:f32,tags:!fir.array<4x!fir.type<tag{id:i32,name:!fir.char<1,8>}>>}>
!line = !fir.array<?xf32>
!grid = !fir.array<?x?xf32>

func.func @allocation(%n: index, %length: i32) {
  %0 = fir.alloca i32 {bindc_name = "i", pinned, uniq_name = "_QFEi"}
  %1 = fir.alloca !fir.array<?x?x!fir.char<1,?>>(%length : i32), %n, %n
  %2 = fir.allocmem !fir.type<sized(a:i32,b:i32){x:f32}>(%length, %n : i32, index) {fir.must_be_heap = true}
  %3 = fir.allocmem !line, %n
  fir.freemem %3 : !fir.heap<!line>
  %4 = fir.load %0 {nontemporal} : !fir.ref<i32>
  %5 = fir.volatile_cast %0 : (!fir.ref<i32>) -> !fir.ref<i32, volatile>
  fir.store %4 to %5 : !fir.ref<i32, volatile>
  fir.prefetch %0 {read, data, localityHint = 3 : i32} : !fir.ref<i32>
  fir.prefetch %0 {write, instruction, localityHint = 0 : i32} : !fir.ref<i32>
  return
}

func.func @copies(%p: !fir.ref<!point>, %value: !line, %line: !fir.ref<!line>, %n: index,
                  %narrow: !fir.ref<!fir.char<1,?>>, %wide: !fir.ref<!fir.char<4,?>>) {
  fir.copy %p to %p : !fir.ref<!point>, !fir.ref<!point>
  fir.copy %p to %p no_overlap : !fir.ref<!point>, !fir.ref<!point>
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  fir.save_result %value to %line(%shape) : !line, !fir.ref<!line>, !fir.shape<1>
  fir.char_convert %narrow for %n to %wide : !fir.ref<!fir.char<1,?>>, index, !fir.ref<!fir.char<4,?>>
  return
}

func.func @paths(%p: !fir.ref<!point>, %box: !fir.box<!fir.array<?x!point>>, %i: i64) {
  %0 = fir.coordinate_of %p, x : (!fir.ref<!point>) -> !fir.ref<f32>
  %bounds:3 = fir.box_dims %box, %i : (!fir.box<!fir.array<?x!point>>, i64) -> (index, index, index)
  %1 = fir.coordinate_of %box, %bounds#1, tags, %i, id {demo.note} : (!fir.box<!fir.array<?x!point>>, index, i64) -> !fir.ref<i32>
  %2 = fir.coordinate_of %box, %i : (!fir.box<!fir.array<?x!point>>, i64) -> !fir.ref<!point>
  %3 = fir.field_index x, !point
  %4 = fir.field_index x, !fir.type<sized>(%i, %i : i64, i64)
  %5 = fir.len_param_index a, !fir.type<sized>
  return
}

func.func @variables(%text: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %x: !fir.ref<f32>,
                     %common: !fir.ref<!fir.array<8xi8>>, %n: index) {
  %scope = fir.dummy_scope : !fir.dscope
  %shape = fir.shape_shift %n, %n : (index, index) -> !fir.shapeshift<1>
  %0 = fir.declare %text(%shape) typeparams %n dummy_scope %scope arg 1 {fortran_attrs = #fir.var_attrs<target>, uniq_name = "t"} : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shapeshift<1>, index, !fir.dscope) -> !fir.ref<!fir.array<?x!fir.char<1,?>>>
  %1 = fir.declare %x storage(%common[4]) {data_attr = #cuf.cuda<device>, uniq_name = "x"} : (!fir.ref<f32>, !fir.ref<!fir.array<8xi8>>) -> !fir.ref<f32>
  return
}

func.func @repacking(%box: !fir.box<!grid>) {
  %0 = fir.pack_array %box heap whole : (!fir.box<!grid>) -> !fir.box<!grid>
  %1 = fir.pack_array %box stack innermost no_copy constraints {max_size = 100 : ui64, max_element_size = 8 : ui64, min_stride = 2 : ui64} heuristics <loop_only> is_safe [#fir.acc_safe_temp_array_copy] : (!fir.box<!grid>) -> !fir.box<!grid>
  fir.unpack_array %0 to %box heap : !fir.box<!grid>
  fir.unpack_array %1 to %box stack no_copy is_safe [#fir.omp_safe_temp_array_copy] : !fir.box<!grid>
  return
}

func.func @sections(%grid: !fir.ref<!grid>, %box: !fir.box<!grid>, %i: index, %field: !fir.field,
                    %p: !fir.ref<!point>, %class: !fir.class<!point>, %any: !fir.box<!fir.array<*:f32>>) {
  %shape = fir.shape %i, %i : (index, index) -> !fir.shape<2>
  %shift = fir.shift %i, %i : (index, index) -> !fir.shift<2>
  %slice = fir.slice %i, %i, %i, %i, %i, %i : (index, index, index, index, index, index) -> !fir.slice<2>
  %path = fir.slice %i, %i, %i path %field substr %i, %i : (index, index, index, !fir.field, index, index) -> !fir.slice<1>
  %0 = fir.embox %grid(%shape) [%slice] {allocator_idx = 1 : i32} : (!fir.ref<!grid>, !fir.shape<2>, !fir.slice<2>) -> !fir.box<!grid>
  %1 = fir.embox %grid map affine_map<(i, j) -> (j, i)> : (!fir.ref<!grid>) -> !fir.box<!grid>
  %2 = fir.embox %p source_box %class : (!fir.ref<!point>, !fir.class<!point>) -> !fir.class<!point>
  %3 = fir.rebox %box(%shift) [%slice] : (!fir.box<!grid>, !fir.shift<2>, !fir.slice<2>) -> !fir.box<!grid>
  %4 = fir.rebox_assumed_rank %any lbs zeroes : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:f32>>
  %5 = fir.array_coor %grid(%shape) [%slice] %i, %i : (!fir.ref<!grid>, !fir.shape<2>, !fir.slice<2>, index, index) -> !fir.ref<f32>

  %old = fir.array_load %grid(%shape) [%slice] : (!fir.ref<!grid>, !fir.shape<2>, !fir.slice<2>) -> !grid
  %6 = fir.array_fetch %old, %i, %i : (!grid, index, index) -> f32
  %7 = fir.array_update %old, %6, %i, %i : (!grid, f32, index, index) -> !grid
  %8:2 = fir.array_modify %7, %i, %i : (!grid, index, index) -> (!fir.ref<f32>, !grid)
  %9 = fir.array_access %old, %i, %i : (!grid, index, index) -> !fir.ref<f32>
  %new = fir.array_amend %old, %9 : (!grid, !fir.ref<f32>) -> !grid
  fir.array_merge_store %old, %new to %grid[%slice] : !grid, !grid, !fir.ref<!grid>, !fir.slice<2>
  return
}

func.func @inquiries(%box: !fir.box<!line>, %ref: !fir.ref<!fir.box<!line>>) {
  %0 = fir.box_addr %box : (!fir.box<!line>) -> !fir.ref<!line>
  %1 = fir.box_elesize %box : (!fir.box<!line>) -> i64
  %2 = fir.box_typecode %box : (!fir.box<!line>) -> i32
  %3 = fir.box_total_elements %box : (!fir.box<!line>) -> index
  %4 = fir.box_tdesc %box : (!fir.box<!line>) -> !fir.tdesc<f32>
  %5 = fir.box_rank %ref : (!fir.ref<!fir.box<!line>>) -> i8
  %6 = fir.box_offset %ref base_addr : (!fir.ref<!fir.box<!line>>) -> !fir.llvm_ptr<!fir.ref<!line>>
  %7 = fir.box_isalloc %box : (!fir.box<!line>) -> i1
  %8 = fir.box_isarray %box : (!fir.box<!line>) -> i1
  %9 = fir.box_isptr %box : (!fir.box<!line>) -> i1
  %10 = fir.is_assumed_size %box : (!fir.box<!line>) -> i1
  %11 = fir.assumed_size_extent : index
  %12 = fir.is_assumed_size_extent %11 : (index) -> i1
  %13 = fir.is_present %box : (!fir.box<!line>) -> i1
  %14 = fir.is_contiguous_box %box innermost : (!fir.box<!line>) -> i1
  %15 = fir.is_contiguous_box %box whole : (!fir.box<!line>) -> i1
  return
}

func.func @pairs(%string: !fir.boxchar<1>, %code: () -> (), %host: !fir.ref<tuple<i32>>) {
  %0:2 = fir.unboxchar %string : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
  %1 = fir.emboxchar %0#0, %0#1 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
  %2 = fir.boxchar_len %1 : (!fir.boxchar<1>) -> i64
  %3 = fir.emboxproc %code : (() -> ()) -> !fir.boxproc<() -> ()>
  %4 = fir.emboxproc %code, %host : (() -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
  %5:2 = fir.unboxproc %4 : (!fir.boxproc<() -> ()>) -> (() -> (), !fir.ref<tuple<i32>>)
  %6 = fir.boxproc_host %4 : (!fir.boxproc<() -> ()>) -> !fir.ref<tuple<i32>>
  return
}
