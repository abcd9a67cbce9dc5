// RUN: acckiln-opt --pipeline=host-fallback %s -o %t.preset && FileCheck %s < %t.preset
// RUN: acckiln-opt -acc-specialize-for-host=enable-host-fallback --acc-erase-declarations < %s | cmp - %t.preset
// RUN: acckiln-opt '--pass-pipeline=builtin.module( func.func(acc-specialize-for-host{ enable-host-fallback=1 }), acc-erase-declarations)' %s | cmp - %t.preset

// The output may be the input, and a failed run leaves the output alone.
// RUN: cp %s %t.both && acckiln-opt --pipeline=host-fallback %t.both -o %t.both && cmp %t.both %t.preset
// RUN: echo 'broken' | not acckiln-opt -o %t.both 2>/dev/null && cmp %t.both %t.preset

// RUN: not acckiln-opt --pipeline=host-falback %s 2>&1 | grep "did you mean 'host-fallback'"
// RUN: not acckiln-opt --acc-specialise-for-host %s 2>&1 | grep "did you mean '--acc-specialize-for-host'"
// RUN: not acckiln-opt --acc-specialize-for-host=enable-fallback %s 2>&1 | grep "did you mean 'enable-host-fallback'"
// RUN: not acckiln-opt --acc-specialize-for-host=enable-host-fallback=maybe %s 2>&1 | grep 'takes one of: false true'
// RUN: not acckiln-opt '--pipeline=func.func(acc-erase-declarations)' %s 2>&1 | grep 'runs on a module'
// RUN: not acckiln-opt '--pipeline=builtin.module(host' %s 2>&1 | grep "expected ',' or ')'"
// RUN: not acckiln-opt %t.missing 2>&1 | grep 'No such file'
// RUN: not acckiln-opt %s -o /dev/full 2>&1 | grep 'No space left'

// An expectation that is not met fails the run.
// RUN: printf '// expected-%b @below {{never}}\nmodule {}\n' error | not acckiln-opt --verify-diagnostics 2>&1 | grep ':2: error: expected error "never" was not produced'

// CHECK:      func.func @f() {
// CHECK-NEXT:   return
func.func @f() {
  acc.wait
  return
}
