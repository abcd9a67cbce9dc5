// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: rejected-like-oracle %s

func.func @f(%p: !fir.ref<f32>) {
  // expected-error @+1 {{second result type}}
  %0:2 = hlfir.declare %p {uniq_name = "p"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<i32>)
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>, %i: index) {
  // expected-error @+1 {{indices number must match}}
  %0 = hlfir.designate %b (%i, %i) : (!fir.box<!fir.array<?xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>, %i: index) {
  // expected-error @+1 {{element type must be 'f32'}}
  %0 = hlfir.designate %b (%i) : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%p: !fir.ref<!fir.type<t{a:i32}>>) {
  // expected-error @+1 {{is not a component}}
  %0 = hlfir.designate %p{"b"} : (!fir.ref<!fir.type<t>>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>) {
  // expected-error @+1 {{must be an allocatable}}
  hlfir.assign %b to %b realloc : !fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be any HLFIR variable type}}
  hlfir.assign %x to %x : f32, f32
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>) {
  // expected-error @+1 {{ranks 1 and 1}}
  %0 = hlfir.matmul %b %b : (!fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%b: !fir.box<!fir.array<?xf32>>) {
  // expected-error @+1 {{should have rank 2}}
  %0 = hlfir.transpose %b : (!fir.box<!fir.array<?xf32>>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%a: !fir.boxchar<1>, %b: !fir.boxchar<2>) {
  // expected-error @+1 {{same KIND}}
  %0 = hlfir.cmpchar eq %a %b : (!fir.boxchar<1>, !fir.boxchar<2>) -> i1
  return
}

// -----

func.func @f(%s: !fir.shape<1>) {
  // expected-error @+1 {{out of bounds}}
  %0 = hlfir.get_extent %s {dim = 1 : index} : (!fir.shape<1>) -> index
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{must yield a logical array}}
  hlfir.where {
    hlfir.yield %c : i1
  } do {
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must yield an integer}}
  hlfir.forall lb {
    hlfir.yield %x : f32
  } ub {
    hlfir.yield %x : f32
  } (%i: i32) {
  }
  return
}
