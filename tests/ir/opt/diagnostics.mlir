// One run reports each faulty op, with the Fortran line where the IR has one.
// RUN: not acckiln-opt %s 2>&1 | FileCheck %s
// RUN: echo 'omp.barrier' | not acckiln-opt 2>&1 | grep 'pass through in generic form'
// RUN: echo 'acc.paralel {}' | not acckiln-opt 2>&1 | grep "did you mean 'acc.parallel'"
// Piped IR keeps its notes, but for those that add to a message about Fortran.
// RUN: (echo 'func.func private @f()'; echo 'func.func private @f()') | not acckiln-opt 2>&1 | grep '<stdin>:1:1: note: see existing'
// RUN: not acckiln-opt <%s 2>&1 | FileCheck %s --check-prefix=PIPED --implicit-check-not=note:
// PIPED: {{^}}solver.f90:12:9: error:

func.func @f() {
  // CHECK:      diagnostics.mlir:[[@LINE+3]]:3: error: 'acc.set' op at least one
  // CHECK-NEXT: {{^}}  acc.set{{$}}
  // CHECK-NEXT: {{^}}  ^
  acc.set
  // CHECK-NEXT: {{^}}solver.f90:12:9: error: at least one operand
  // CHECK-NEXT: diagnostics.mlir:[[@LINE+1]]:3: note: in this operation
  acc.exit_data loc(#there)
  return
}
#there = loc(fused["solver.f90":12:9, "other.f90":1:1])
