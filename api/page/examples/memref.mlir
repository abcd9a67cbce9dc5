// Doubles each element.
// The construct has no data clause: the device pipeline adds one.
func.func @double(%values: memref<1024xf32>) {
  %first = arith.constant 0 : index
  %end = arith.constant 1024 : index
  %step = arith.constant 1 : index
  acc.parallel {
    acc.loop control(%i : index) = (%first : index) to (%end : index) step (%step : index) {
      %old = memref.load %values[%i] : memref<1024xf32>
      %new = arith.addf %old, %old : f32
      memref.store %new, %values[%i] : memref<1024xf32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
