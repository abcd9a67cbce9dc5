#!/bin/bash
# usage: compiled_test.sh PROGRAMS CASE [emu|nvidia]
# Tests of kernels that acckiln compiled. PROGRAMS is the folder that this one's C was built in.
set -euo pipefail
here=$(realpath "$(dirname "$0")") programs=$1 device=${3:-emu}
root=$here/../..
[ "$device" = emu ] && target=emu || target=compute_75
[[ $device = emu && $2 != example && $2 != inner_loops ]] || cuda-tool ptxas >/dev/null
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

outline() {
    acckiln-opt --pipeline=device --emit=manifest "$1" -o manifest.json
    acckiln-opt --pipeline=device --emit=kernels "$1" -o kernels.mlir
}

# usage: count_wrong FORMULA
# Writes to `wrong` how many of the 5,000 results differ from the formula, where NR counts from 1.
count_wrong() {
    acckiln-kernels --target=$target kernels.mlir -o image
    "$programs/run_kernel" "$device" manifest.json image >results
    awk "\$1 != ($1) { wrong++ } END { print wrong + 5000 - NR }" results >wrong
}

scale() {
    outline "$root/examples/scale.mlir"
    count_wrong '2.5 * NR'
    [ "$(cat wrong)" -eq 0 ]
}

barrier() {
    formula='(NR - 1) % 100 < 50 ? 4 * (NR - (NR - 1) % 100) + 198 : 2 * NR'
    outline "$here/reverse.mlir"
    count_wrong "$formula"
    [ "$(cat wrong)" -eq 0 ]
    ACCKILN_EMU_INTERLEAVE=1 count_wrong "$formula"
    [ "$(cat wrong)" -eq 0 ]
    sed -i '/call @acckiln_sync/d' kernels.mlir
    count_wrong "$formula"
    [ "$(cat wrong)" -gt 0 ]
    ACCKILN_EMU_INTERLEAVE=1 count_wrong "$formula"
    [ "$(cat wrong)" -gt 0 ]
}

# The mock driver runs no kernel, so the file comes back as it went. A GPU scales it by 2.5.
example() {
    target=compute_75
    outline "$root/examples/scale.mlir"
    acckiln-kernels --target=$target kernels.mlir -o image
    printf '\0\0\x80\x3f\0\0\0\x40' >floats
    launch=("$programs/launch" manifest.json image scale_kernel1 floats 2 2 2.5)
    if [ "$device" = nvidia ]; then
        "$programs/run_kernel" nvidia manifest.json image >results # or is skipped
        "${launch[@]}"
        [ "$(od -An -f floats | xargs)" = "2.5 5" ]
    else
        LD_LIBRARY_PATH=$programs/mock MOCK_CUDA_TRACE=1 "${launch[@]}" 2>&1 | tee trace
        grep -qE '^scale_kernel1<<<1024,1,1; 256,1,1>>>\([0-9a-f]+, 2, 2, 40200000\)$' trace
        [ "$(od -An -f floats | xargs)" = "1 2" ]
    fi
}

inner_loops() {
    flang-22 -fc1 -fopenacc -emit-hlfir "$root/bench/gpu/kernels.f90" -o module.mlir
    outline module.mlir 2>remarks
    acckiln-kernels --target=compute_90 kernels.mlir -o kernels.ptx
    awk -f "$here/inner_loops.awk" kernels.ptx

    # In a file that exports a routine, and so is relocatable, they still run at full occupancy.
    sed -i '1s/linkage=whole/linkage=relocatable/' kernels.mlir
    acckiln-kernels --target=compute_90 kernels.mlir -o kernels.ptx
    "$(cuda-tool ptxas)" --verbose --compile-only --gpu-name sm_90 kernels.ptx -o kernels.o 2>usage
    [ "$(grep -oE 'Used [0-9]+' usage | awk '$2 <= 32' | wc -l)" -eq 9 ] || { cat usage && return 1; }

    flang-22 -fc1 -fopenacc -emit-hlfir "$here/occupancy.f90" -o module.mlir
    outline module.mlir 2>remarks
    acckiln-kernels --target=compute_90 kernels.mlir -o kernels.ptx
    "$(cuda-tool ptxas)" --verbose --gpu-name sm_90 kernels.ptx -o kernels.o 2>usage
    [ "$(grep -oE 'Used [0-9]+' usage | awk '$2 <= 32' | wc -l)" -eq 2 ] || { cat usage && return 1; }
}

bundle() {
    PROGRAMS=jacobi_plate "$root/tests/gpu/make-bundle" "$programs/../.." bundle emu
    bundle/run emu | tee report
    grep -q '^4 checks passed and 0 failed' report
    [ "$(grep -cE '^[a-z]+ +(allocatable|dummy) ' report)" -eq 9 ]
    [ "$(grep -cE '^[a-z0-9_]+ +(typical|transfer) ' report)" -eq 12 ]
}

"$2"
