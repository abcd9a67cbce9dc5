// RUN: same-as-oracle %s

func.func private @scalars(!fir.int<4>, !fir.logical<1>, !fir.vector<4:f32>)
func.func private @strings(!fir.char<1>, !fir.char<2,1>, !fir.char<4, ?>, !fir.char<1,0>, !fir.boxchar<2>)
func.func private @arrays(!fir.array<0x3x?xf32>, !fir.array<*:none>, !fir.array<2 x !fir.char<1,8>>,
                          !fir.array<4x4xf64, affine_map<(i, j) -> (j, i)>>)
func.func private @addresses(!fir.ref<i32>, !fir.ref<i32, volatile>, !fir.ptr<f32>, !fir.heap<f32>,
                             !fir.llvm_ptr<!fir.ref<i8>>, !fir<ref<i64>>)
func.func private @boxes(!fir.box<none>, !fir.box<!fir.ptr<i32>, volatile>, !fir.class<none, volatile>,
                         !fir.boxproc<(i32) -> f32>, !fir.tdesc<i32>)
func.func private @descriptions(!fir.shape<1>, !fir.shapeshift<2>, !fir.shift<3>, !fir.slice<4>,
                                !fir.field, !fir.len, !fir.dscope)
func.func private @expressions(!hlfir.expr<i32>, !hlfir.expr<?x0x!fir.char<1,?>>, !hlfir.expr<2xnone?>)

// A record shows its members wherever it is not inside itself, even before they are given.
func.func private @early(!fir.ref<!fir.type<tree>>, !fir.type<empty>)
func.func private @mutual(!fir.type<tree{kids:!fir.box<!fir.heap<!fir.array<?x!fir.type<edge{to:!fir.ptr<!fir.type<tree>>,next:!fir.ptr<!fir.type<edge>>}>>>>}>,
                          !fir.type<edge>)
func.func private @records(!fir.type<sized(n:i32, m:i64){text:!fir.char<1,?>}>, !fir.type<bare(n:i32)>,
                           !fir.type<packed<{a:i8,b:f64}>>, !fir.type<_odd.name$1{_QMmTt.x:i32,a$b:i1,loc:i8,i32:i32}>)

// Long tuples get an alias, but not inside a record.
!long = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>
func.func private @aliased(!fir.ref<!long>, !fir.type<holder{all:!long}>)

func.func private @attributes() attributes {
  cases = [#fir.point, #fir.lower, #fir.upper, #fir.interval, #fir.type_is<i32>, #fir.class_is<!fir.type<edge>>],
  flags = [#fir.var_attrs<volatile, pointer, cray_pointee>, #fir.var_attrs<None>,
           #fir.proc_attrs<pure, elemental>, #fir.proc_attrs<none>, #fir.inline_attrs<no_inline>,
           #fir.reduce_attr<ieor>, #fir.pack_array_heuristics<loop_only>],
  places = [#fir<loc_kind base>, #fir<loc_kind_array[base, inclusion]>, #fir<loc_kind_array[]>],
  reals = [#fir.real<4, i x3F800000>, #fir.real<8, i x0>, #fir.real<10, i x3FFF8000000000000000>],
  others = [#fir.use_rename<"here", @there>, #fir<locality_specifier_type{type = local_init}>,
            #fir.acc_safe_temp_array_copy, #fir.omp_safe_temp_array_copy]}
