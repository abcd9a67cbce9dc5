// An op that repeats an earlier one is read, checked and printed as if it were the first.
// RUN: same-as-oracle %s
// RUN: sed 's/%b, %c : i32$/%b, %wide : i32/' %s | not acckiln-opt 2>&1 | grep "'%wide' expects different type"
// RUN: sed 's/%b, %c : i32$/%b, %c#1 : i32/' %s | not acckiln-opt 2>&1 | grep 'invalid result number'
// RUN: sed 's/%b, %c : i32$/%b, %late : i32/' %s | not acckiln-opt 2>&1 | grep '#1 does not dominate'
// RUN: sed 's/extsi/trunci/' %s | not acckiln-opt 2>&1 | grep -c 'must be shorter' | grep -x 3
// RUN: sed 's/muli/mulf/' %s | not acckiln-opt 2>&1 | grep -c 'error:.*operand #0 must be' | grep -x 2
// RUN: sed '/in sight too/d' %s | not acckiln-opt 2>&1 | grep 'does not reference a valid function'

func.func @operands(%a: i32, %b: i32, %c: i32, %wide: i64, %p: !fir.ref<i32>, %q: !fir.ref<i32>) {
  %0 = arith.subi %a, %a : i32
  %1 = arith.subi %b, %b : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  %4 = arith.subi %b, %c : i32
  %5 = arith.subi %c, %c : i32
  %6 = arith.extsi %a : i32 to i64
  %7 = arith.extsi %b : i32 to i64 loc("first.f90":1:2)
  %8 = arith.extsi %c : i32 to i64
  %late = arith.constant 1 : i32
  // A string may hold what looks like a value.
  %10 = acc.copyin varPtr(%p : !fir.ref<i32>) -> !fir.ref<i32> {name = "x%a"}
  %11 = acc.copyin varPtr(%q : !fir.ref<i32>) -> !fir.ref<i32> {name = "x%b"}
  %12 = acc.copyin varPtr(%p : !fir.ref<i32>) -> !fir.ref<i32> {name = "x%a"}
  // The text has these operands in another order than the slots, and the same types in other slots.
  acc.wait(%a : i32) async(%b : i32)
  acc.wait(%b : i32) async(%c : i32)
  acc.wait(%c : i32) async(%a : i32)
  acc.wait(%c, %a : i32, i32)
  // The same line ends one op, and goes on in the next.
  %13 = fir.load %p : !fir.ref<i32>
  %14 = fir.load %q : !fir.ref<i32>
  fir.store %a to %p {first} : !fir.ref<i32>
  %15 = fir.alloca i32
  %16 = fir.alloca i32
    {bindc_name = "more"}
  return
}

func.func @ends() {
  func.return
}
func.func @goes_on(%a: i32) -> i32 {
  func.return
    %a : i32
}

// The verifier comes to the default first.
func.func @switch(%i: index) {
  scf.index_switch %i
  case 1 {
    %0 = arith.muli %i, %i : index
    scf.yield
  }
  default {
    %0 = arith.muli %i, %i : index
    scf.yield
  }
  return
}

func.func @names() {
  %0 = func.constant @ends : () -> ()
  func.return
}
module {
  func.func private @ends() // in sight too
  func.func @names() {
    %0 = func.constant @ends : () -> ()
    func.return
  }
}
