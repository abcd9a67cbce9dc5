// RUN: same-as-oracle %s

"demo.dense"() {a = dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>, b = dense<[7, 7]> : vector<2xui16>,
    c = dense<> : tensor<0x3xf32>, d = dense<[true, false]> : tensor<2xi1>, e = dense<1.5> : tensor<f64>,
    f = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>, g = dense<(1, -1)> : tensor<3xcomplex<i32>>,
    h = dense<"0x0100ff7f"> : tensor<2xi16>, i = dense<[0x7F800000, // infinity
                                                       0.0]> : tensor<2xf32>,
    j = dense<[1, 2]> : tensor<2xindex>, k = dense<"0x05"> : tensor<3xi1>} : () -> ()

// More than 100 elements print in hex.
"demo.large"() {a = dense<"0x0102030405060708090a0b0c0d"> : tensor<104xi1>} : () -> ()

"demo.strings"() {a = dense< [ ["a","b"] , ["c", "\n"] ] > : tensor<2x2x!demo.text>,
    b = dense<["same", "same"]> : tensor<2x!demo.text>, c = dense<"0x00"> : tensor<2x!demo.text>} : () -> ()

"demo.sparse"() {a = sparse<[[0,1],[2,0]],[1.0,2.5]> : tensor<3x2xf32>, b = sparse<[1, 2], [3, 3]> : tensor<4xi8>,
    c = sparse<> : vector<2xf32>, d = sparse<[[1, 1]], ["x"]> : tensor<2x2x!demo.text>} : () -> ()

"demo.resources"() {a = dense_resource<"needs quotes"> : tensor<1xi8>, b = dense_resource<first> : tensor<2xi8>,
    c = dense_resource<missing> : tensor<1xi8>} : () -> ()

{-#
  external_resources: { tool: { flag: true, note: "text\n", blob: "0x04000000aabbccdd" }, idle: {} },
  dialect_resources: {
    builtin: { first: "0x01000000abcd", unused: "0x0100000002", "needs quotes": "0x0100000001" }
  }
#-}
