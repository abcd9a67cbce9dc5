// Floats of every format print as LLVM prints them.
// RUN: seeded-floats > %t.mlir
// RUN: diff <(fir-opt-22 --allow-unregistered-dialect %t.mlir) <(acckiln-opt %t.mlir)

// What is printed reads back exactly. One more element makes the bits of all show in hex.
// RUN: bits() { sed 's/dense<\[/&0x1, /; s/<100x/<101x/' | acckiln-opt; }
// RUN: EXACT=1 seeded-floats > %t.mlir
// RUN: bits < %t.mlir > %t.bits
// RUN: acckiln-opt %t.mlir | bits | diff %t.bits -
// RUN: FileCheck %s < %t.bits

// CHECK-COUNT-103: dense<"0x
// CHECK-NOT: dense<
