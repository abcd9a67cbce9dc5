// Doubles each element of an array. The manual shows what each pass makes of it.
func.func @double(%a: memref<1000xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      %x = memref.load %a[%i] : memref<1000xf32>
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : memref<1000xf32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
