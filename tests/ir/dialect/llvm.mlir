// RUN: same-as-oracle %s

!node = !llvm.struct<"node", (i32, ptr, struct<"inner", packed (struct<"node">, array<2 x f64>)>)>
llvm.func @types(!node, !llvm.struct<"hidden", opaque>, !llvm.struct<()>, !llvm.ptr<3>,
                 !llvm.array<0 x !llvm.array<3 x vector<2xi8>>>, !llvm.ppc_fp128, !llvm.token,
                 !llvm.struct<(target<"spirv.Image", !llvm.void, f32, 1, 0>)>, !llvm.metadata)

llvm.comdat @groups {
  llvm.comdat_selector @shared largest
}
llvm.mlir.global @plain() : i32
llvm.mlir.global internal constant @text("hi\00") {alignment = 1}
llvm.mlir.global weak_odr hidden thread_local unnamed_addr @flagged(2.5 : f32) comdat(@groups::@shared)
    {addr_space = 2 : i32, dso_local, section = ".data"} : f32
llvm.mlir.global private @computed() : !llvm.ptr {
  %address = llvm.mlir.addressof @plain : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [], priorities = [], data = []
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>]

llvm.func @print(!llvm.ptr {llvm.noalias}, ...) -> (i32 {llvm.noundef})
llvm.func linkonce protected local_unnamed_addr fastcc @start() vscale_range(1, 16)
    comdat(@groups::@shared) attributes {demo.note, no_inline, target_cpu = "x86-64"} {
  llvm.return
}

llvm.func @calls(%p: !llvm.ptr, %n: i32, %x: f32) -> i32 attributes {personality = @print} {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.call fastcc tail @start() {no_unwind} : () -> ()
  llvm.call @print(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.noalias}, f32) -> i32
  llvm.call %p(%x) ["deopt"(%n, %x : i32, f32), "cold"()] {fastmathFlags = #llvm.fastmath<nnan, afn>}
      : !llvm.ptr, (f32) -> (f32 {llvm.noundef})
  llvm.call_intrinsic "llvm.round"(%x) : (f32) -> f32
  %c = llvm.icmp "ult" %p, %p : !llvm.ptr
  llvm.cond_br %c weights([1, 2]), ^again(%n : i32), ^other
^again(%count: i32):
  llvm.switch %count : i32, ^other [
    -1: ^again(%n : i32),
    4: ^throwing
  ]
^other:
  llvm.switch %n : i32, ^again(%n : i32) []
^throwing:
  llvm.invoke %p() to ^done(%n : i32) unwind ^caught : !llvm.ptr, () -> ()
^caught:
  %exception = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
^done(%result: i32):
  llvm.return %result : i32
^dead:
  llvm.br ^end
^end:
  llvm.unreachable
}

llvm.func @memory(%p: !llvm.ptr, %n: i32) {
  llvm.alloca inalloca %n x !node {alignment = 8} : (i32) -> !llvm.ptr
  llvm.load %p : !llvm.ptr -> f32
  llvm.load %p invariant invariant_group dereferenceable<bytes = 4, mayBeNull = true> : !llvm.ptr -> !llvm.ptr
  llvm.load volatile %p atomic syncscope("agent") acquire {alignment = 4} : !llvm.ptr -> i32
  llvm.store volatile %n, %p atomic release {alignment = 4, nontemporal} : i32, !llvm.ptr
  llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.getelementptr inbounds|nuw %p[%n, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i32)>
  llvm.atomicrmw _xor %p, %n syncscope("agent") monotonic : !llvm.ptr, i32
  llvm.cmpxchg weak volatile %p, %n, %n acq_rel monotonic : !llvm.ptr, i32
  llvm.fence seq_cst
  llvm.return
}

llvm.func @values(%p: !llvm.ptr, %n: i32, %x: f32, %v: vector<4xf32>) {
  llvm.mlir.constant(3 : index) : i64
  llvm.mlir.poison : i1
  llvm.mlir.zero : !llvm.ptr
  llvm.mlir.none : !llvm.token
  llvm.add %n, %n overflow<nuw, nsw> : i32
  llvm.sub %n, %n : i32
  llvm.mul %n, %n : i32
  llvm.shl %n, %n : i32
  llvm.udiv %n, %n : i32
  llvm.lshr %n, %n : i32
  llvm.srem %n, %n : i32
  llvm.urem %n, %n : i32
  llvm.and %n, %n : i32
  llvm.xor %n, %n : i32
  llvm.sdiv exact %n, %n : i32
  llvm.ashr exact %n, %n : i32
  llvm.fadd %x, %x : f32
  llvm.fsub %x, %x : f32
  llvm.fmul %x, %x : f32
  llvm.fdiv %x, %x : f32
  llvm.frem %x, %x : f32
  llvm.or disjoint %n, %n : i32
  llvm.fneg %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  %mask = llvm.fcmp "_true" %v, %v : vector<4xf32>
  llvm.select %mask, %v, %v : vector<4xi1>, vector<4xf32>
  llvm.freeze %n : i32
  llvm.bitcast %n : i32 to f32
  llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  llvm.ptrtoint %p : !llvm.ptr to i64
  llvm.inttoptr %n dereferenceable<bytes = 8> : i32 to !llvm.ptr
  llvm.sext %n : i32 to i64
  llvm.zext nneg %n : i32 to i64
  llvm.trunc %n overflow<nsw> : i32 to i8
  llvm.sitofp %n : i32 to f32
  llvm.uitofp %n : i32 to f32
  llvm.fptosi %x : f32 to i32
  llvm.fptoui %x : f32 to i32
  llvm.fpext %x : f32 to f64
  llvm.fptrunc %x : f32 to f16
  %empty = llvm.mlir.undef : !llvm.struct<(i32, array<2 x f32>)>
  %filled = llvm.insertvalue %x, %empty[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
  llvm.extractvalue %filled[1] {demo.note} : !llvm.struct<(i32, array<2 x f32>)>
  llvm.extractelement %v[%n : i32] : vector<4xf32>
  llvm.insertelement %x, %v[%n : i32] : vector<4xf32>
  llvm.shufflevector %v, %v [0, 7, -1] : vector<4xf32>
  llvm.return
}

llvm.func @intrinsics(%c: i1, %n: i32, %x: f32) {
  %p = llvm.intr.stacksave : !llvm.ptr
  llvm.intr.stackrestore %p : !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.intr.lifetime.end %p : !llvm.ptr
  llvm.intr.vastart %p : !llvm.ptr
  llvm.intr.vaend %p : !llvm.ptr
  llvm.intr.fabs(%x) : (f32) -> f32
  llvm.intr.sqrt(%x) : (f32) -> f32
  llvm.intr.ceil(%x) : (f32) -> f32
  llvm.intr.floor(%x) : (f32) -> f32
  llvm.intr.trunc(%x) : (f32) -> f32
  llvm.intr.round(%x) : (f32) -> f32
  llvm.intr.roundeven(%x) : (f32) -> f32
  llvm.intr.rint(%x) : (f32) -> f32
  llvm.intr.nearbyint(%x) : (f32) -> f32
  llvm.intr.exp(%x) : (f32) -> f32
  llvm.intr.exp2(%x) : (f32) -> f32
  llvm.intr.exp10(%x) : (f32) -> f32
  llvm.intr.log(%x) : (f32) -> f32
  llvm.intr.log2(%x) : (f32) -> f32
  llvm.intr.log10(%x) : (f32) -> f32
  llvm.intr.sin(%x) : (f32) -> f32
  llvm.intr.cos(%x) : (f32) -> f32
  llvm.intr.tan(%x) : (f32) -> f32
  llvm.intr.asin(%x) : (f32) -> f32
  llvm.intr.acos(%x) : (f32) -> f32
  llvm.intr.atan(%x) : (f32) -> f32
  llvm.intr.sinh(%x) : (f32) -> f32
  llvm.intr.cosh(%x) : (f32) -> f32
  llvm.intr.tanh(%x) : (f32) -> f32
  llvm.intr.pow(%x, %x) : (f32, f32) -> f32
  llvm.intr.atan2(%x, %x) : (f32, f32) -> f32
  llvm.intr.copysign(%x, %x) : (f32, f32) -> f32
  llvm.intr.maxnum(%x, %x) : (f32, f32) -> f32
  llvm.intr.minnum(%x, %x) : (f32, f32) -> f32
  llvm.intr.maximum(%x, %x) : (f32, f32) -> f32
  llvm.intr.minimum(%x, %x) : (f32, f32) -> f32
  llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
  llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  llvm.intr.ldexp(%x, %n) : (f32, i32) -> f32
  llvm.intr.lround(%x) : (f32) -> i64
  llvm.intr.llround(%x) : (f32) -> i64
  llvm.intr.lrint(%x) : (f32) -> i64
  llvm.intr.llrint(%x) : (f32) -> i64
  llvm.intr.ctpop(%n) : (i32) -> i32
  llvm.intr.bswap(%n) : (i32) -> i32
  llvm.intr.bitreverse(%n) : (i32) -> i32
  llvm.intr.smax(%n, %n) : (i32, i32) -> i32
  llvm.intr.smin(%n, %n) : (i32, i32) -> i32
  llvm.intr.umax(%n, %n) : (i32, i32) -> i32
  llvm.intr.umin(%n, %n) : (i32, i32) -> i32
  llvm.intr.fshl(%n, %n, %n) : (i32, i32, i32) -> i32
  llvm.intr.fshr(%n, %n, %n) : (i32, i32, i32) -> i32
  llvm.intr.assume %c : i1
  llvm.intr.assume %c ["align"(%p, %n : !llvm.ptr, i32)] : i1
  llvm.intr.expect %n, %n : i32
  llvm.intr.trap
  llvm.intr.debugtrap
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  llvm.return
}
