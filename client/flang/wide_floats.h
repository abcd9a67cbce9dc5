#pragma once

/* MLIR prints f80 and f128 constants in decimal but reads decimals through a double, so real(10)
 * and real(16) values lose digits and range on their way through text. This rewrites them as bit
 * patterns, which it reads exactly. Takes over the file `ir`, and returns the one to use. */
int exact_wide_floats(int ir);
