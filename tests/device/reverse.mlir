// Each gang doubles its blocks of 100 elements, and then adds to each element of the first half its
// mirror image in the second, which another warp wrote.
func.func @reverse(%a: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c50 = arith.constant 50 : index
  %c99 = arith.constant 99 : index
  %c100 = arith.constant 100 : index
  %d = acc.present varPtr(%a : memref<?xf32>) -> memref<?xf32>
  acc.parallel dataOperands(%d : memref<?xf32>) {
    acc.loop gang control(%start : index) = (%c0 : index) to (%n : index) step (%c100 : index) {
      acc.loop vector control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
        %at = arith.addi %start, %i : index
        %v = memref.load %a[%at] : memref<?xf32>
        %w = arith.addf %v, %v : f32
        memref.store %w, %a[%at] : memref<?xf32>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.loop vector control(%i : index) = (%c0 : index) to (%c50 : index) step (%c1 : index) {
        %at = arith.addi %start, %i : index
        %last = arith.addi %start, %c99 : index
        %mirror = arith.subi %last, %i : index
        %v = memref.load %a[%at] : memref<?xf32>
        %m = memref.load %a[%mirror] : memref<?xf32>
        %w = arith.addf %v, %m : f32
        memref.store %w, %a[%at] : memref<?xf32>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
