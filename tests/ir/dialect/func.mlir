// RUN: same-as-oracle %s

func.func private @declared(i32 {demo.note}, f32) -> (i32, (i32) -> i32)
func.func nested @annotated() -> (i32 {demo.rank = 1}) attributes {demo.flag, no_inline}

func.func @caller(%n: i32 {demo.note}, %x: f32 loc("caller.f90":3:4)) -> i32 {
  %pair:2 = call @declared(%n, %x) : (i32, f32) -> (i32, (i32) -> i32)
  %result = func.call_indirect %pair#1(%pair#0) : (i32) -> i32
  %first = constant @caller : (i32, f32) -> i32
  %second = constant @caller : (i32, f32) -> i32
  "demo.nest"() ({
    %inner = func.call @annotated() : () -> i32
    %cast = builtin.unrealized_conversion_cast %inner, %n : i32, i32 to f32
    "demo.end"(%cast) : (f32) -> ()
  }, {}) : () -> ()
  return %result : i32
}
