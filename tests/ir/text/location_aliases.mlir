// RUN: same-as-oracle %s
// RUN: same-as-oracle %s --mlir-print-op-generic

// Names that differ only in how a number is written are different aliases, and a file's name may
// start as the last one did, or be spelled another way. Only locations have aliases here.
#loc7 = loc("a.f90":1:1)
#loc07 = loc("a.f90x":2:1)
#loc7a = loc("a.f90":3:1)
#loc99999999999 = loc("\61.f90":4:123456789)

func.func @spellings(%n: i32 loc(#loc07)) {
  "demo.op"() {sizes = array<i8: 1, 255, 0x7, -1>} : () -> () loc(#loc7)
  "demo.op"() ({
  ^entry(%a: i32 loc(#loc500000), %b: i32 loc(#loc)):
    "demo.op"() : () -> () loc("a.f90"(#loc7a))
  }, {
  ^entry(%c: i32 loc(#loc7)):
    "demo.op"() : () -> () loc(#loc99999999999)
  }) : () -> () loc(#loc500000)
  return loc (#loc0)
} loc(#loc7a)

#loc = loc("a.f90":5:1)
#loc0 = loc(callsite(#loc at #loc7))
#loc500000 = loc("b.f90":6:1)
