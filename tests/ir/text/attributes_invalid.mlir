// RUN: acckiln-opt --split-input-file --verify-diagnostics %s
// RUN: rejected-like-oracle %s

// expected-error @+1 {{undeclared identifier}}
"demo.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @+1 {{redefinition of identifier}}
"demo.op"() {a = affine_map<(i, i) -> ()>} : () -> ()

// -----

// expected-error @+1 {{non-affine}}
"demo.op"() {a = affine_map<(i) -> (i * i)>} : () -> ()

// -----

// expected-error @+1 {{expected '>='}}
"demo.op"() {a = affine_set<(i) : (i)>} : () -> ()

// -----

// expected-error @+1 {{does not match the rank}}
"demo.op"() {a = memref<2xf32, affine_map<(i, j) -> (i)>>} : () -> ()

// -----

// expected-error @+1 {{does not match type}}
"demo.op"() {a = dense<[1, 2]> : tensor<3xi8>} : () -> ()

// -----

// expected-error @+1 {{out of range}}
"demo.op"() {a = dense<256> : tensor<3xi8>} : () -> ()

// -----

// expected-error @+1 {{hex data size}}
"demo.op"() {a = dense<"0x0102"> : tensor<3xi8>} : () -> ()

// -----

// expected-error @+1 {{not contained within the shape}}
"demo.op"() {a = sparse<[4], [1]> : tensor<4xi8>} : () -> ()

// -----

// expected-error @+1 {{does not match previous definition}}
"demo.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error @+1 {{starts with its alignment}}
{-# dialect_resources: { builtin: { blob: "0x00" } } #-}
