// RUN: ORACLE=mlir-opt-22 same-as-oracle %s

memref.global @declared : memref<2xf32>
memref.global "private" @blank : memref<f32> = uninitialized
memref.global "private" constant @table : memref<2x2xi8> = dense<[[1, 2], [3, 4]]> {alignment = 16}

func.func @allocation(%i: index) {
  %heap = memref.alloc(%i) {alignment = 64} : memref<?xf32>
  %mapped = memref.alloc()[%i] : memref<4xf32, affine_map<(i)[base] -> (base + i)>, 2>
  %grown = memref.realloc %heap(%i) : memref<?xf32> to memref<?xf32>
  %fixed = memref.realloc %grown : memref<?xf32> to memref<8xf32>
  memref.dealloc %fixed : memref<8xf32>
  memref.alloca_scope {
    %stack = memref.alloca() : memref<i32>
  }
  %kept = memref.alloca_scope -> index {
    memref.alloca_scope.return %i : index
  }
  memref.get_global @table : memref<2x2xi8>
  return
}

func.func @access(%i: index, %m: memref<4x?xf32>, %any: memref<*xf32>, %tag: memref<1xi32>) {
  %x = memref.load %m[%i, %i] {nontemporal = true} : memref<4x?xf32>
  memref.store %x, %m[%i, %i] {alignment = 4} : memref<4x?xf32>
  memref.prefetch %m[%i, %i], write, locality<3>, data : memref<4x?xf32>
  memref.prefetch %tag[%i], read, locality<0>, instr : memref<1xi32>
  memref.atomic_rmw maxnumf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  memref.generic_atomic_rmw %tag[%i] : memref<1xi32> {
  ^bb0(%old: i32):
    memref.atomic_yield %old : i32
  } {demo.note}
  memref.copy %m, %any : memref<4x?xf32> to memref<*xf32>
  memref.dma_start %m[%i, %i], %m[%i, %i], %i, %tag[%i], %i, %i
      : memref<4x?xf32>, memref<4x?xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  memref.dim %m, %i : memref<4x?xf32>
  memref.rank %any : memref<*xf32>
  memref.extract_aligned_pointer_as_index %any : memref<*xf32> -> index
  memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  memref.extract_strided_metadata %tag : memref<1xi32> -> memref<i32>, index, index, index
  return
}

func.func @views(%i: index, %m: memref<4x6xf32>, %bytes: memref<?xi8>, %shape: memref<1xindex>) {
  memref.assume_alignment %m, 32 : memref<4x6xf32>
  memref.distinct_objects %m, %bytes : memref<4x6xf32>, memref<?xi8>
  memref.cast %m : memref<4x6xf32> to memref<?x6xf32, strided<[?, 1], offset: ?>>
  memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, 3>
  memref.subview %m[%i, 0] [1, %i] [1, 2] : memref<4x6xf32> to memref<?xf32, strided<[2], offset: ?>>
  memref.reinterpret_cast %m to offset: [2], sizes: [%i, 3], strides: [3, 1]
      : memref<4x6xf32> to memref<?x3xf32, strided<[3, 1], offset: 2>>
  memref.view %bytes[%i][%i] : memref<?xi8> to memref<?x2xf64>
  memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  memref.reshape %m(%shape) : (memref<4x6xf32>, memref<1xindex>) -> memref<24xf32>
  memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  memref.expand_shape %bytes [[0, 1]] output_shape [%i, 4] : memref<?xi8> into memref<?x4xi8>
  return
}
