// RUN: same-as-oracle %s

func.func @branches(%c: i1, %n: i32, %b: i8, %x: f32) {
  cf.assert %c, "must \"hold\"\n"
  cf.cond_br %c weights([3, 1]), ^one(%n : i32), ^two(%n, %x : i32, f32) {demo.note}
^one(%a: i32):
  cf.switch %a : i32, [
    default: ^none,
    7: ^two(%a, %x : i32, f32),
    -1: ^one(%n : i32),
    0x10: ^none
  ]
^two(%p: i32, %q: f32):
  cf.switch %b : i8, [default: ^one(%p : i32), 200: ^last] {demo.note}
^none:
  cf.switch %c : i1, [default: ^last]
^last:
  cf.br ^one(%n : i32)
}
