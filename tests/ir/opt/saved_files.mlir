// A file as people save it gives the clean file's result, or a message that names the cause.
// Accents in a comment: é, ü, 漢.
// RUN: acckiln-opt %s -o %t.clean && FileCheck %s < %t.clean
// RUN: sed 's/$/\r/' %s | acckiln-opt | cmp - %t.clean
// RUN: tr '\n' '\r' < %s | acckiln-opt | cmp - %t.clean
// RUN: { printf '\xef\xbb\xbf'; cat %s; } | acckiln-opt | cmp - %t.clean
// RUN: sed 's/^  /\t/' %s | head -c -1 | acckiln-opt | cmp - %t.clean
// RUN: iconv -f UTF-8 -t UTF-16 %s | not acckiln-opt 2>&1 | grep -a 'this text is UTF-16'
// RUN: fir-opt-22 --allow-unregistered-dialect --emit-bytecode %s -o %t.bytecode && not acckiln-opt %t.bytecode 2>&1 | grep -a 'this is MLIR bytecode'
// RUN: not acckiln-opt %S/../../programs/negstep.f90 2>&1 | grep 'looks like Fortran source'
// RUN: sed 's/^  return/\xc2\xa0 return/' %s | not acckiln-opt 2>&1 | grep 'non-ASCII character'

// CHECK: func.func @f() attributes {demo.name = "caf\C3\A9", demo.spread = #demo.list<1, 2>}
func.func @f() attributes {demo.name = "café", demo.spread = #demo.list<1,
  2>} {
  return
}
