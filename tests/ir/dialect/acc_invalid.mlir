// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: rejected-like-oracle %s

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{expected extent or upperbound}}
  %0 = acc.bounds lowerbound(%n : i32)
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{must match its intent}}
  %0 = acc.create varPtr(%a : memref<f32>) -> memref<f32> {dataClause = #acc<data_clause acc_copyin>}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{no data clause modifiers are allowed}}
  %0 = acc.present varPtr(%a : memref<f32>) -> memref<f32> {modifiers = #acc<data_clause_modifier zero>}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{invalid data clause modifiers: zero}}
  %0 = acc.copyin varPtr(%a : memref<f32>) -> memref<f32> {modifiers = #acc<data_clause_modifier zero>}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{varType must capture the element type}}
  %0 = acc.copyin varPtr(%a : memref<f32>) varType(memref<f32>) -> memref<f32>
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{input and output types must match}}
  %0 = acc.copyin varPtr(%a : memref<f32>) -> memref<i32>
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{must be any pointer or mappable}}
  %0 = acc.copyin var(%n : i32) -> i32
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{recipe expected for private}}
  %0 = acc.private varPtr(%a : memref<f32>) -> memref<f32>
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{to point to a reduction declaration}}
  %0 = acc.reduction varPtr(%a : memref<f32>) recipe(@f) -> memref<f32>
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  %in = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  // expected-error @+1 {{expected private as defining op}}
  acc.parallel private(%in : memref<f32>) {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{maximum of 3 values per segment}}
  acc.parallel num_gangs({%n : i32, %n : i32, %n : i32, %n : i32}) {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{`async` clause can appear at most once}}
  acc.serial async(%n : i32) async {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{wait attribute cannot appear with waitOperands}}
  acc.kernels wait([#acc.device_type<none>], {%n : i32}) {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{at least one operand or the default attribute}}
  acc.data {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{expect data entry/exit operation}}
  acc.data dataOperands(%a : memref<f32>) {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{at least one operand must appear on the host_data}}
  acc.host_data {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  %in = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  // expected-error @+1 {{expect data entry operation as defining op}}
  acc.host_data dataOperands(%in : memref<f32>) {
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  %in = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  // expected-error @+1 {{expect data entry/exit operation}}
  acc.update dataOperands(%in : memref<f32>)
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  %in = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  // expected-error @+1 {{wait_devnum cannot appear without waitOperands}}
  acc.enter_data wait_devnum(%n : i32) dataOperands(%in : memref<f32>)
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{at least one operand must be present}}
  acc.exit_data
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{at least one operand must appear on the declare}}
  %0 = acc.declare_enter
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{at least one default_async, device_num, or device_type}}
  acc.set
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{at least one of auto, independent, seq}}
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } 
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{only one of auto, independent, seq}}
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{cannot appear with seq}}
  acc.loop gang control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{collapse device_type attr must be}}
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], collapse = [2]}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{must not have induction variables}}
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], unstructured}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{inclusiveUpperbound size}}
  acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true, true>}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{duplicate device_type `none`}}
  acc.loop vector(%n : i32, %n : i32) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{failed to find enough loop-like operations}}
  acc.loop {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  acc.parallel {
  // expected-error @+1 {{cannot be nested in a compute operation}}
  acc.init
    acc.yield
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  acc.kernels {
  // expected-error @+1 {{expects parent op}}
  acc.yield
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{must not be to the same location}}
  acc.atomic.read %a = %a : memref<f32>, memref<f32>, f32
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{address must dereference to value type}}
  acc.atomic.write %a = %n : memref<f32>, i32
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{input and yielded value must have the same type}}
  acc.atomic.update %a : memref<f32> {
  ^bb0(%old: f32):
    acc.yield %n : i32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32) {
  // expected-error @+1 {{expected three operations}}
  acc.atomic.capture {
    acc.atomic.read %b = %a : memref<f32>, memref<f32>, f32
  }
  return
}

// -----

func.func private @f()
// expected-error @+1 {{only one of `gang`, `worker`, `vector`, `seq`}}
acc.routine @r func(@f) gang seq

// -----

func.func private @f()
// expected-error @+1 {{for device_type `nvidia`}}
acc.routine @r func(@f) vector worker([#acc.device_type<nvidia>])

// -----

// expected-error @+1 {{expects init region first argument of the privatization type}}
acc.private.recipe @r : memref<f32> init {
^bb0(%a: f32):
  acc.yield
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{must yield one value of the right type for each result}}
  acc.parallel {
    acc.yield %n : i32
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{cannot have results}}
  %last = acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield %i : i32
  } (i32) attributes {seq = [#acc.device_type<none>]}
  return
}
