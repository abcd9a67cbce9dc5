// RUN: same-as-oracle %s

!long = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i8>
!pair = tuple<index, none>

"demo.numbers"() : () -> (i0, i1, si8, ui128, i16777215, index, complex<f16>, complex<si8>)
"demo.floats"() : () -> (f16, bf16, tf32, f32, f64, f80, f128, f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4,
    f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E5M2, f8E5M2FNUZ, f8E8M0FNU)
"demo.tuples"() : () -> (tuple<>, !pair, tuple<!pair, !long>)
"demo.functions"() : () -> (() -> (), (i1) -> (i8), (() -> i1) -> (() -> i1), () -> (i1, i1))
"demo.function"() : () -> ((i1) -> i1)
"demo.vectors"() : () -> (vector<f32>, vector<2 x [4]x8 x index>, vector<2x!llvm.ptr>)
"demo.tensors"() : () -> (tensor<f32>, tensor<*xi8>, tensor<0x?x0xf32>, tensor<2xvector<2xf32>, "encoded">,
    tensor<2xcomplex<f32>, 3>)
"demo.memrefs"() : () -> (memref<f32>, memref<*xf32, 2>, memref<?xmemref<2xi8>, 0>, memref<2xf32, 1 : i32>,
    memref<2xf32, "shared">, memref<f32, strided<[], offset: 0>>,
    memref<2x?xf32, strided<[?, -1], offset: ?>, {kind = 1}>,
    memref<2x2xf32, affine_map<(i, j) -> (i, j)>>, memref<2x2xf32, affine_map<(i, j) -> (j, i)>, 4>)
"demo.foreign"() : () -> (!demo.plain, !demo.wrapped<(i32) -> ["a>b", {x}]>, !demo<"quoted">)
