// The store names a value that nothing defines.
// Change %zreo to %zero, and compile again.
func.func @clear(%value: memref<f32>) {
  acc.serial {
    %zero = arith.constant 0.0 : f32
    memref.store %zreo, %value[] : memref<f32>
    acc.yield
  }
  return
}
