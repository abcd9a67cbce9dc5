// RUN: acckiln-opt --pipeline=device --emit=kernels --allow-unregistered-dialect --split-input-file --verify-diagnostics %s

func.func @assembly() {
  acc.serial {
    // expected-error @+1 {{device code cannot use inline assembly}}
    "llvm.inline_asm"() <{asm_string = "trap;", constraints = "", has_side_effects}> : () -> ()
    acc.yield
  }
  return
}

// -----

func.func @openmp() {
  acc.serial {
    // expected-error @+1 {{device code cannot use OpenMP}}
    "omp.barrier"() : () -> ()
    acc.yield
  }
  return
}

// -----

func.func @foreign() {
  acc.serial {
    // expected-error @+1 {{device code cannot use 'gpu.barrier'}}
    "gpu.barrier"() : () -> ()
    acc.yield
  }
  return
}

// -----

func.func @intrinsic() {
  acc.serial {
    // expected-error @+1 {{device code cannot use 'llvm.call_intrinsic'}}
    llvm.call_intrinsic "llvm.x86.sse2.pause"() : () -> ()
    acc.yield
  }
  return
}

// -----

func.func private @sinf(f64) -> f64

func.func @not_libm(%a: memref<f64>) {
  %copy = acc.copyin varPtr(%a : memref<f64>) -> memref<f64>
  acc.serial dataOperands(%copy : memref<f64>) {
    %x = memref.load %copy[] : memref<f64>
    // expected-error @+1 {{device code cannot use 'sinf' with other parameters than libm's}}
    %y = func.call @sinf(%x) : (f64) -> f64
    memref.store %y, %copy[] : memref<f64>
    acc.yield
  }
  return
}
