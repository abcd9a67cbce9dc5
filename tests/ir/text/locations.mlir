// RUN: same-as-oracle %s

#early = loc("early.f90":1:2)

func.func @located(%n: i32 loc("argument"), %m: i32 loc(#late)) {
  "demo.op"() : () -> () loc(unknown)
  "demo.op"() : () -> () loc("a.f90":3)
  "demo.op"() : () -> () loc("a.f90":3:4 to :9)
  "demo.op"() : () -> () loc("a.f90":3:4 to 5:6)
  "demo.op"() : () -> () loc("name"("a \"b\".f90":3:4))
  "demo.op"() : () -> () loc(callsite("callee" at callsite(#early at unknown)))
  "demo.op"() : () -> () loc(fused[#early, unknown, fused["x", #early]])
  "demo.op"() : () -> () loc(fused<"why">[#early])
  "demo.op"() : () -> () loc(fused[])
  "demo.op"() {at = loc("attribute":1:1), also = #early} : () -> () loc(#late)
  cf.br ^next(%n : i32)
^next(%passed: i32 loc(fused["p", "q"])):
  return
} loc(#early)

#late = loc("late.f90":7:8)
