#!/bin/bash
# usage: installed_dialects.sh INCLUDE_DIR CHECK_TABLES
# Lists what LLVM's generated headers define, for check_tables. On Debian the headers are in
# libmlir-22-dev and libflang-22-dev.
set -euo pipefail
folders=("$1"/mlir/IR "$1"/flang/Optimizer
    "$1"/mlir/Dialect/{Arith,Complex,ControlFlow,Func,Index,LLVMIR,Math,MemRef,OpenACC,SCF,UB})

find "${folders[@]}" -name '*.h.inc' -exec awk -F'"' '
    /^class / { is_type = /::TypeBase</; attrs = "" }
    /StringRef attrNames\[\]/ { for (i = 2; i < NF; i += 2) attrs = attrs " " $i }
    /StringLiteral name = "/ { print (is_type ? "!" : "#") $2 }
    names_op { print $2 attrs }
    { names_op = /StringLiteral getOperationName\(\) \{$/ }' {} + | sort -u | "$2"
