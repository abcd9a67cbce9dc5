// RUN: acckiln-opt --pipeline=host-fallback --split-input-file --verify-diagnostics %s

func.func @foreign_pointer(%p: !cir.ptr<f32>, %x: f32) {
  // expected-error @+1 {{cannot load or store through '!cir.ptr<f32>'}}
  acc.atomic.write %p = %x : !cir.ptr<f32>, f32
  return
}

// -----

func.func @polymorphic(%x: !fir.class<!fir.type<shape{area:f32}>>) {
  // expected-error @+1 {{cannot make a copy of 'x': its type is known only at run time}}
  %own = acc.private var(%x : !fir.class<!fir.type<shape{area:f32}>>) -> !fir.class<!fir.type<shape{area:f32}>> {name = "x"}
  acc.serial private(%own : !fir.class<!fir.type<shape{area:f32}>>) {
    acc.yield
  }
  return
}

// -----

!pointee = !fir.ref<!fir.box<!fir.ptr<f32>>>
func.func @cray_pointee(%box: !pointee) {
  %p:2 = hlfir.declare %box {fortran_attrs = #fir.var_attrs<pointer, cray_pointee>, uniq_name = "p"} : (!pointee) -> (!pointee, !pointee)
  // expected-error @+1 {{cannot make a copy of 'p': it is a Cray pointee}}
  %own = acc.private varPtr(%p#0 : !pointee) -> !pointee {name = "p"}
  acc.serial private(%own : !pointee) {
    acc.yield
  }
  return
}

// -----

acc.private.recipe @nothing : memref<f32> init {
^bb0(%original: memref<f32>):
  acc.yield
}
func.func @bad_recipe(%a: memref<f32>) {
  // expected-error @+1 {{its recipe does not yield one value}}
  %own = acc.private varPtr(%a : memref<f32>) recipe(@nothing) -> memref<f32>
  acc.serial private(%own : memref<f32>) {
    acc.yield
  }
  return
}

// -----

func.func @zero_step(%n: i32) {
  %zero = arith.constant 0 : i32
  // expected-error @+1 {{has a step of zero}}
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%zero : i32) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

// expected-error @+1 {{cannot run on the host outside a function}}
acc.wait
