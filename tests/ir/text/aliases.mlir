// RUN: same-as-oracle %s
// The attributes of the llvm dialect pass through as text, with the aliases that LLVM gives them.

#loop_unroll = #llvm.loop_unroll<disable = true>
#loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll>
#di_file = #llvm.di_file<"a.f90" in "/src">
#di_compile_unit = #llvm.di_compile_unit<id = distinct[7]<>, sourceLanguage = DW_LANG_Fortran95, file = #di_file, isOptimized = false, emissionKind = Full>
#unused = affine_map<(i) -> (i + 5)>
#second = affine_map<(i) -> (i + 2)>
#first = affine_map<(i) -> (i + 1)>
#number = 4 : i32
!buffer = memref<4xf32, #first>

"demo.op"() {a = #first, b = [#second, #number], c = affine_set<(i) : (i >= 0)>} : () -> !buffer
"demo.op"() {a = distinct[0]<>, b = #di_compile_unit, c = #loop_annotation} : () -> ()
