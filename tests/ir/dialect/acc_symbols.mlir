// LLVM checks none of these, and crashes on the first in acc-implicit-routine.
// RUN: acckiln-opt --split-input-file --verify-diagnostics %s

// expected-error @+1 {{refers to @gone, which is not defined}}
acc.routine @r func(@gone) seq

// -----

// expected-error @+1 {{refers to @r, which is not a function}}
acc.routine @r func(@r) seq

// -----

// expected-error @+1 {{acc.routine_info refers to @f, which is not an acc.routine}}
func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@f]>}
