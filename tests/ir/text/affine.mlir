// RUN: same-as-oracle %s

"demo.names"() {a = affine_map<() -> ()>, b = affine_map<(i, j)[] -> (j, 4)>, c = affine_map<()[n, m] -> (m + n, m * n)>} : () -> ()
"demo.sums"() {a = affine_map<(i, j)[n] -> (2 + i + 3, n + i, j + i, i + 1 + j, i + i * 2, i - i, i - j * 3 - 4,
    i - (j + n), -i, -(i + j), 0 - -5, i + 0)>} : () -> ()
"demo.products"() {a = affine_map<(i)[n] -> (2 * i * 3, n * i, i * 2 * n, i * 0, i * 1, (i + 1) * -2)>} : () -> ()
"demo.quotients"() {a = affine_map<(i, j)[n] -> (-7 floordiv 2, -7 ceildiv 2, -7 mod 2, i floordiv 1, i * 6 ceildiv 3,
    (i * 4 + j) floordiv 2, (i * 4 + j) mod 2, i * 4 mod 2, i mod 8 mod 4, i floordiv n, i mod 0)>} : () -> ()
"demo.remainders"() {a = affine_map<(i, j)[n] -> (i - i floordiv 4 * 4, i - (i floordiv n) * n,
    i * 8 + j - j floordiv 8 * 8)>} : () -> ()
"demo.limits"() {a = affine_map<(i) -> (9223372036854775807 + 1)>} : () -> ()
"demo.sets"() {a = affine_set<(i)[n] : (i >= 0, i <= n - 1, i mod 2 == 1)>, b = affine_set<(i) : ()>} : () -> ()
