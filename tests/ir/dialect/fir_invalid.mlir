// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: rejected-like-oracle %s

// expected-error @+1 {{cannot hold}}
func.func private @f(!fir.ref<!fir.ref<i32>>)

// -----

// expected-error @+1 {{cannot hold}}
func.func private @f(!fir.box<!fir.box<i32>>)

// -----

// expected-error @+1 {{cannot redefine record type members}}
func.func private @f(!fir.type<t{a:i32}>, !fir.type<t{b:i32}>)

// -----

// expected-error @+1 {{duplicate name}}
func.func private @f(!fir.type<t{a:i32,a:f32}>)

// -----

// expected-error @+1 {{unknown type}}
func.func private @f(!fir.real<4>)

// -----

fir.type_info @t : !fir.type<t> dispatch_table {
  // expected-error @+1 {{must contain dt_entry}}
  fir.dt_component "a"
}

// -----

// expected-error @+1 {{must have a copy region}}
fir.local {type = local_init} @l : i32

// -----

func.func @f() {
  // expected-error @+1 {{an extent is missing}}
  %0 = fir.alloca !fir.array<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{LEN params do not correspond}}
  %0 = fir.allocmem !fir.char<1,?>
  return
}

// -----

func.func @f(%x: f32, %p: !fir.ref<i32>) {
  // expected-error @+1 {{'value' must be 'i32'}}
  "fir.store"(%x, %p) : (f32, !fir.ref<i32>) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{invalid type conversion}}
  %0 = fir.convert %x : (f32) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs 2 operands}}
  %0 = fir.shape %n : (index) -> !fir.shape<2>
  return
}

// -----

func.func @f(%p: !fir.ref<f32>, %s: !fir.shape<1>) {
  // expected-error @+1 {{not be provided for a scalar}}
  %0 = fir.embox %p(%s) : (!fir.ref<f32>, !fir.shape<1>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>) {
  // expected-error @+1 {{ranks must match}}
  %0 = fir.rebox %b : (!fir.box<!fir.array<?xf32>>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%p: !fir.ref<!fir.array<?xf32>>) {
  // expected-error @+1 {{must have a shape operand}}
  %0 = fir.declare %p {uniq_name = "p"} : (!fir.ref<!fir.array<?xf32>>) -> !fir.ref<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%p: !fir.ref<!fir.type<t{a:i32}>>) {
  // expected-error @+1 {{field 'b' not found}}
  %0 = fir.coordinate_of %p, b : (!fir.ref<!fir.type<t>>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%a: !fir.array<4xi32>, %n: i32) {
  // expected-error @+1 {{empty range}}
  %0 = fir.insert_on_range %a, %n from (2) to (1) : (!fir.array<4xi32>, i32) -> !fir.array<4xi32>
  return
}

// -----

func.func @f(%c: !fir.class<none>) {
  // expected-error @+1 {{pass_arg_pos}}
  fir.dispatch "m"(%c : !fir.class<none>) (%c : !fir.class<none>) {pass_arg_pos = 1 : i32}
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{type mismatch for bb argument}}
  fir.select %n : i32 [unit, ^next(%n : i32)]
^next(%x: f32):
  return
}

// -----

func.func @f(%c: !fir.class<none>) {
  // expected-error @+1 {{default must be the last}}
  fir.select_type %c : !fir.class<none> [unit, ^next, #fir.type_is<i32>, ^next]
^next:
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{unordered loop has no final value}}
  %0 = fir.do_loop %i = %n to %n step %n unordered -> index {
    fir.result %i : index
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{must have an else block}}
  %0 = fir.if %c -> i1 {
    fir.result %c : i1
  }
  return
}

// -----

func.func @f(%c: i1) {
  fir.if %c {
    // expected-error @+1 {{must have same arity}}
    fir.result %c : i1
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be terminated by}}
  fir.do_concurrent {
    fir.unreachable
  }
  return
}
