// RUN: acckiln-opt --acc-erase-declarations %s | FileCheck %s --implicit-check-not=acc

// An OpenACC attribute goes under any name, since what it refers to goes.
// CHECK: func.func private @f() attributes {demo.kept}
func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@r]>, demo.copy = #acc.routine_info<[@r]>, demo.kept}
acc.routine @r func(@f) seq
acc.global_ctor @start {
  acc.terminator
}
