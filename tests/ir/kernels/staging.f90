! Each `cache` directive is carried out or explained, and a tile's loads and stores are coalesced.
! No automatic array is on the heap, unless an optional argument gives its size.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -mmlir --mlir-print-debuginfo -module-dir "$(dirname %t)" %S/../../cases/staged_arrays.f90 -o %t
! RUN: acckiln-opt --emit=kernels %t 2>%t.remarks | FileCheck %s --check-prefix=CODE
! RUN: ! grep heap %t.remarks | grep -v doubtful_sizes
! RUN: grep -E 'cache:|staged in' %t.remarks | FileCheck %s

! CHECK: cache: 'a' is staged in 2064 bytes of shared memory
! CHECK-NEXT: cache: 'weights' is staged in 20 bytes
! CHECK-NEXT: cache: 'a' is staged in 2056 bytes
! CHECK-NEXT: cache: 'a' is left to the GPU's own cache, because its reads are conditional
! CHECK-NEXT: cache: 'b' is left to the GPU's own cache, because the loop may write it
! CHECK-NEXT: cache: 'c' is left to the GPU's own cache, because the gang reads its elements less than twice
! CHECK-NEXT: cache: 't' is staged in 4896 bytes
! CHECK-NEXT: 'p' is read across its rows, so it is staged
! CHECK-NEXT: 'd' is read across its rows, so it is staged
! CHECK-NEXT: cache: 'd' is staged in 4112 bytes
! CHECK-NEXT: cache: 'a' is staged in 2048 bytes

! CODE-COUNT-9: llvm.mlir.global internal @acckiln_shared_
