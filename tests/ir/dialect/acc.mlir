// RUN: same-as-oracle %s

acc.private.recipe @scratch : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloc() : memref<f32>
  acc.yield %copy : memref<f32>
} destroy {
^bb0(%original: memref<f32>, %copy: memref<f32>):
  memref.dealloc %copy : memref<f32>
  acc.terminator
}
acc.firstprivate.recipe @seeded : memref<f32> attributes {demo.note} init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() {acc.var_name = #acc.var_name<"x">} : memref<f32>
  acc.yield %copy : memref<f32>
} copy {
^bb0(%original: memref<f32>, %copy: memref<f32>):
  memref.copy %original, %copy : memref<f32> to memref<f32>
  acc.terminator
}
acc.reduction.recipe @largest : memref<f32> reduction_operator <max> init {
^bb0(%original: memref<f32>):
  acc.yield %original : memref<f32>
} combiner {
^bb0(%into: memref<f32>, %from: memref<f32>):
  acc.yield %into : memref<f32>
}

func.func @data_clauses(%a: memref<8xf32>, %p: !llvm.ptr, %box: !fir.box<!fir.array<?xf32>>, %n: index, %q: i32, %go: i1) {
  %whole = acc.bounds extent(%n : index)
  %part = acc.bounds startIdx(%q : i32) upperbound(%n : index) lowerbound(%n : index) stride(%n : index) {strideInBytes = true}
  %lower = acc.get_lowerbound %part : (!acc.data_bounds_ty) -> index
  %upper = acc.get_upperbound %part : (!acc.data_bounds_ty) -> index
  %stride = acc.get_stride %part : (!acc.data_bounds_ty) -> index
  %extent = acc.get_extent %part : (!acc.data_bounds_ty) -> index
  %in = acc.copyin varPtr(%a : memref<8xf32>) varType(tensor<8xf32>) async(%q : i32) bounds(%whole, %part) -> memref<8xf32> {modifiers = #acc<data_clause_modifier readonly,alwaysin,alwaysout>, name = "a"}
  %new = acc.create var(%box : !fir.box<!fir.array<?xf32>>) async -> !fir.box<!fir.array<?xf32>> {dataClause = #acc<data_clause acc_copyout>, implicit = true, structured = false}
  %there = acc.present varPtr(%p : !llvm.ptr) varType(i8) varPtrPtr(%p : !llvm.ptr) -> !llvm.ptr
  %maybe = acc.nocreate varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %linked = acc.attach varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %raw = acc.deviceptr varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.data if(%go) wait({devnum: %q : i32, %n : index}, {%q : i32} [#acc.device_type<radeon>]) async dataOperands(%in, %there, %maybe, %raw : memref<8xf32>, !llvm.ptr, memref<8xf32>, memref<8xf32>) {
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.kernel_environment dataOperands(%in : memref<8xf32>) wait {
    "demo.launch"() : () -> ()
  }
  acc.copyout accVar(%new : !fir.box<!fir.array<?xf32>>) bounds(%whole) async(%q : i32 [#acc.device_type<star>]) to var(%box : !fir.box<!fir.array<?xf32>>)
  acc.detach accPtr(%linked : memref<8xf32>)
  acc.enter_data dataOperands(%in : memref<8xf32>) wait(%q, %n : i32, index) wait_devnum(%q : i32) async if(%go)
  %found = acc.getdeviceptr varPtr(%a : memref<8xf32>) -> memref<8xf32> {dataClause = #acc<data_clause acc_update_self>}
  acc.exit_data async(%q : i32) wait dataOperands(%found : memref<8xf32>) attributes {finalize}
  acc.delete accPtr(%found : memref<8xf32>) async
  %fresh = acc.update_device varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.update wait([#acc.device_type<host>], {%q : i32}) dataOperands(%fresh, %found : memref<8xf32>, memref<8xf32>) attributes {ifPresent}
  acc.update_host accPtr(%found : memref<8xf32>) to varPtr(%a : memref<8xf32>)
  %address = acc.use_device varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.host_data dataOperands(%address : memref<8xf32>) if(%go) {
    acc.terminator
  } attributes {ifPresent}
  %resident = acc.declare_device_resident varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %link = acc.declare_link varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %token = acc.declare_enter dataOperands(%resident : memref<8xf32>)
  acc.declare dataOperands(%link : memref<8xf32>) {
  }
  acc.declare_exit token(%token)
  acc.wait(%q : i32) if(%go) async(%n : index) wait_devnum(%q : i32)
  acc.wait async
  acc.init device_num(%q : i32) attributes {device_types = [#acc.device_type<nvidia>, #acc.device_type<multicore>]}
  acc.set default_async(%q : i32) if(%go) attributes {device_type = #acc.device_type<default>}
  acc.shutdown
  return
}

func.func @compute(%x: memref<f32>, %y: memref<f32>, %n: index, %q: i32, %go: i1) {
  %own = acc.private varPtr(%x : memref<f32>) recipe(@scratch) -> memref<f32>
  %mapped = acc.firstprivate_map varPtr(%x : memref<f32>) -> memref<f32>
  %seed = acc.firstprivate varPtr(%x : memref<f32>) recipe(@seeded) -> memref<f32>
  %top = acc.reduction varPtr(%y : memref<f32>) recipe(@largest) -> memref<f32>
  acc.parallel combined(loop) reduction(%top : memref<f32>) if(%go) self(%go) private(%own : memref<f32>) firstprivate(%seed : memref<f32>)
      num_gangs({%q : i32, %n : index}, {%q : i32} [#acc.device_type<nvidia>]) num_workers(%q : i32)
      vector_length(%q : i32, %n : index [#acc.device_type<multicore>]) {
    %near = acc.cache varPtr(%y : memref<f32>) -> memref<f32> {modifiers = #acc<data_clause_modifier readonly>}
    acc.loop combined(parallel) cache(%near : memref<f32>) vector worker(%q : i32 [#acc.device_type<nvidia>])
        gang([#acc.device_type<radeon>], {static=%n : index, num=%q : i32}) tile({%q : i32, %q : i32}, {%n : index} [#acc.device_type<host>])
        control(%i : index, %j : i32) = (%n, %q : index, i32) to (%n, %q : index, i32) step (%n, %q : index, i32) {
      acc.yield
    } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true, false>, independent = [#acc.device_type<none>], seq = [#acc.device_type<star>]}
    acc.loop gang({dim=%q : i32}) {
      scf.for %k = %n to %n step %n {
      }
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>]}
    acc.yield
  } attributes {selfAttr, defaultAttr = #acc<defaultvalue none>}
  acc.serial wait async(%q : i32) {
    %one = arith.constant 1.0 : f32
    acc.atomic.write if(%go) %x = %one : memref<f32>, f32
    acc.atomic.capture {
      acc.atomic.update %x : memref<f32> {
      ^bb0(%old: f32):
        %new = arith.addf %old, %one : f32
        acc.yield %new : f32
      }
      acc.atomic.read %y = %x : memref<f32>, memref<f32>, f32
    }
    acc.yield
  }
  acc.kernels {
    acc.terminator
  }
  return
}

func.func private @work() attributes {acc.routine_info = #acc.routine_info<[@plain, @dims]>, acc.declare_action = #acc.declare_action<postDealloc = @work, preAlloc = @work>}
func.func private @work_device() attributes {acc.specialized_routine = #acc.specialized_routine<@dims, <gang_dim2>, "work">, acc.declare = #acc.declare<implicit = true, dataClause = acc_create>}
acc.routine @plain func(@work)
acc.routine @dims func(@work) implicit gang(dim: 2 : i64) nohost bind("by_text" [#acc.device_type<nvidia>], @work_device)
acc.routine @by_device func(@work) worker([#acc.device_type<nvidia>]) gang([#acc.device_type<host>], dim: 1 [#acc.device_type<radeon>])
acc.routine @lanes func(@work) vector
acc.routine @alone func(@work) seq
acc.global_ctor @start {
  acc.terminator
}
acc.global_dtor @finish {
  acc.terminator
} attributes {demo.kinds = [#acc<construct acc_construct_wait>, #acc.par_level<worker>, #acc.recipe_kind<reduction_recipe>]}
