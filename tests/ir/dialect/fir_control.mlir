// RUN: same-as-oracle %s

#loop_annotation = #llvm.loop_annotation<mustProgress = true>
!shape = !fir.class<!fir.type<shape{n:i32}>>

func.func @calls(%n: i32, %code: (i32) -> f32, %object: !shape) {
  fir.call @plain() : () -> ()
  %0 = fir.call @flagged(%n) proc_attrs<elemental, pure> fastmath<contract> {inline_attr = #fir.inline_attrs<always_inline>} : (i32) -> f32
  %1 = fir.call %code(%n) : (i32) -> f32
  %2 = fir.call %code(%n) : (i32 {llvm.signext}) -> (f32 {llvm.noundef})
  fir.call @extended(%n, %n) : (i32, i32 {llvm.zeroext}) -> ()
  %3 = fir.call @maker() : () -> ((i32) -> f32)
  fir.dispatch "draw"(%object : !shape)
  %4 = fir.dispatch "area"(%object : !shape) (%n, %object : i32, !shape) -> f32 proc_attrs <pure> {pass_arg_pos = 1 : i32}
  return
}

func.func @switches(%n: i32, %object: !shape) {
  fir.select %n : i32 [1, ^one(%n : i32), -2, ^rank, unit, ^two(%n, %n : i32, i32)]
^rank:
  fir.select_rank %n : i32 [0, ^case, unit, ^one(%n : i32)]
^case:
  fir.select_case %n : i32 [#fir.upper, %n, ^type, #fir.interval, %n, %n, ^one(%n : i32), #fir.point, %n, ^type, #fir.lower, %n, ^type, unit, ^type]
^type:
  fir.select_type %object : !shape [#fir.type_is<!fir.type<shape>>, ^one(%n : i32), #fir.class_is<!fir.type<shape>>, ^rank, unit, ^case]
^one(%a: i32):
  fir.unreachable
^two(%b: i32, %c: i32):
  return
}

func.func @structured(%n: index, %x: f32, %go: i1, %sum: !fir.ref<f32>) {
  fir.if %go {
  }
  fir.if %go weights([9, 1]) {
    fir.store %x to %sum : !fir.ref<f32>
  } else {
  } {demo.note}
  %0 = fir.if %go -> f32 {
    fir.result %x : f32
  } else {
    fir.result %x : f32
  }
  fir.do_loop %i = %n to %n step %n unordered attributes {loopAnnotation = #loop_annotation} {
  }
  fir.do_loop %i = %n to %n step %n unordered reduce(#fir.reduce_attr<add> -> %sum : !fir.ref<f32>, #fir.reduce_attr<max> -> %sum : !fir.ref<f32>) {
  }
  %1 = fir.do_loop %i = %n to %n step %n -> index {
    fir.result %i : index
  }
  %2 = fir.do_loop %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    fir.result %a : f32
  }
  %3:2 = fir.do_loop %i = %n to %n step %n iter_args(%a = %x) -> (index, f32) {
    fir.result %i, %a : index, f32
  }
  %4 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) {
    fir.result %ok : i1
  }
  %5:2 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) -> (index, i1) {
    fir.result %i, %ok : index, i1
  }
  %6:2 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) iter_args(%a = %x) -> (f32) {
    fir.result %ok, %a : i1, f32
  }
  %7:3 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) iter_args(%a = %x) -> (index, i1, f32) {
    fir.result %i, %ok, %a : index, i1, f32
  }
  return
}

fir.local {type = local} @plain_local : f32
fir.local {type = local_init} @copied : !fir.ref<f32> init {
^bb0(%mold: !fir.ref<f32>, %own: !fir.ref<f32>):
  fir.yield(%own : !fir.ref<f32>)
} copy {
^bb0(%from: !fir.ref<f32>, %to: !fir.ref<f32>):
  fir.yield(%to : !fir.ref<f32>)
} dealloc {
^bb0(%own: !fir.ref<f32>):
  fir.yield
}

fir.declare_reduction @add : f32 attributes {byref_element_type = f32} alloc {
  %0 = fir.undefined f32
  fir.yield(%0 : f32)
} init {
^bb0(%mold: f32, %own: f32):
  fir.yield(%mold : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  fir.yield(%a : f32)
} atomic {
^bb0(%a: !fir.ref<f32>, %b: !fir.ref<f32>):
  fir.yield
} cleanup {
^bb0(%own: f32):
  fir.yield
} data_ptr_ptr {
^bb0(%own: f32):
  fir.yield
}

func.func @concurrent(%n: index, %x: !fir.ref<f32>) {
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
    } {loopAnnotation = #loop_annotation}
  }
  fir.do_concurrent {
    %index = fir.alloca i32
    fir.do_concurrent.loop (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) local(@plain_local %x -> %a, @copied %x -> %b : !fir.ref<f32>, !fir.ref<f32>) reduce(byref @add #fir.reduce_attr<add> %x -> %c, @add #fir.reduce_attr<min> %x -> %d : !fir.ref<f32>, !fir.ref<f32>) {
      %0 = fir.load %d : !fir.ref<f32>
    }
  }
  return
}
