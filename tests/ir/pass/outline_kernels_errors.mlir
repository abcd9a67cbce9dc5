// RUN: acckiln-opt --split-input-file --verify-diagnostics --acc-outline-kernels %s -o /dev/null

module attributes {acckiln.stage = "acc-schedule-loops"} {
  func.func @edited() {
    // expected-error @below {{has not been scheduled}}
    acc.kernels {
      acc.terminator
    }
    return
  }
}

// -----

// expected-error @below {{has the name that the module of kernels needs}}
func.func private @acckiln_kernels()

// -----

module @outer {
  module @inner {
    func.func @f() {
      // expected-error @below {{cannot be offloaded from a module inside another}}
      acc.serial {
        acc.yield
      }
      return
    }
  }
}

// -----

func.func @no_such_kernel(%one: i64) {
  acc.kernel_environment {
    // expected-error @below {{must name a kernel of @acckiln_kernels}}
    "acckiln.launch"(%one, %one, %one, %one, %one, %one) <{kernel = @no_such_kernel, operandSegmentSizes = array<i32: 3, 1, 1, 1, 0>}> : (i64, i64, i64, i64, i64, i64) -> ()
  }
  return
}

// -----

func.func @too_few(%one: i64) {
  acc.kernel_environment {
    // expected-error @below {{has 0 arguments, but expected 1}}
    "acckiln.launch"(%one, %one, %one, %one, %one, %one) <{kernel = @acckiln_kernels::@k, operandSegmentSizes = array<i32: 3, 1, 1, 1, 0>}> : (i64, i64, i64, i64, i64, i64) -> ()
  }
  return
}
module @acckiln_kernels {
  func.func @k(%n: i32) attributes {acckiln.grid = array<i64: 1, 1, 1>} {
    return
  }
}
