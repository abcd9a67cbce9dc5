// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: rejected-like-oracle %s

func.func @diamond(%go: i1) -> i32 {
  cf.cond_br %go, ^left, ^join
^left:
  %x = arith.constant 1 : i32
  cf.br ^join
^join:
  // expected-error @+1 {{operand #0 does not dominate this use}}
  return %x : i32
}

// -----

func.func @too_early() {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  %y = arith.addi %x, %x : i32
  %x = arith.constant 1 : i32
  return
}

// -----

%outside = arith.constant 1 : i32
func.func @isolated() -> i32 {
  // expected-error @+1 {{using value defined outside the region}}
  return %outside : i32
}

// -----

func.func @undeclared() -> i32 {
  // expected-error @+1 {{use of undeclared SSA value name}}
  return %nowhere : i32
}

// -----

func.func @twice(%x: i32) {
  // expected-error @+1 {{redefinition of SSA value '%x'}}
  %x = arith.constant 1 : i32
  return
}

// -----

func.func @mistyped(%x: i32) -> f32 {
  // expected-error @+1 {{expects different type than prior uses: 'f32' vs 'i32'}}
  return %x : f32
}

// -----

func.func @lost_block() {
  // expected-error @+1 {{reference to an undefined block}}
  cf.br ^nowhere
}

// -----

func.func @unterminated() {
  // expected-error @+1 {{block with no terminator}}
  %x = arith.constant 1 : i32
}

// -----

func.func private @same()
// expected-error @+1 {{redefinition of symbol named 'same'}}
func.func private @same()

// -----

func.func @calls_nothing() {
  // expected-error @+1 {{does not reference a valid function}}
  call @missing() : () -> ()
  return
}

// -----

// expected-error @+1 {{undefined symbol alias id 'later'}}
#hints = #llvm.loop_annotation<unroll = #later>
#later = #llvm.loop_unroll<count = 2 : i32>
