# A GPU's limits hold on the emulated device, and a kernel's needs count the routines of other files.
. "$(dirname "$0")/mock.sh"

cat >library.f90 <<'END'
module library
contains
  recursive integer function depth(n) result(total)
    !$acc routine seq
    integer, value :: n
    integer :: w(40), k
    w = [(n*k, k = 1, 40)]
    total = 0
    if (n > 0) total = depth(n - 1)
    total = 1 + total + w(mod(total, 40) + 1)/huge(n)
  end function
  integer function large(n)
    !$acc routine seq
    integer, value :: n
    integer :: w(100000)
    w(:n) = n
    large = sum(w(:n:n/2))
  end function
  integer function plain(n)
    !$acc routine seq
    integer, value :: n
    plain = n + 1
  end function
end module
END
cat >main.f90 <<'END'
use library
character(9) :: word
integer :: x(100000)
call get_command_argument(1, word)
read (word, *) n
x = n
!$acc parallel loop
do i = 1, size(x); x(i) = plain(x(i)); end do
!$acc parallel loop
do i = 1, 2; x(i) = depth(x(i)); end do
!$acc parallel loop
do i = 1, 2000; x(i) = large(4); end do
if (x(1) == 8) print *, 'PASS'
end
END
is_silent acckiln-flang --offload-arch=emu,compute_80 library.f90 main.f90
export ACC_DEVICE_TYPE=emu
passes ./a.out 50
fails ./a.out 1000
says 'needs more than a thread.s [0-9]+ bytes of stack: ACCKILN_GPU_STACK_SIZE gives more'
passes env ACCKILN_GPU_STACK_SIZE=500000 ./a.out 1000
fails env ACCKILN_GPU_STACK_SIZE=600000 ./a.out 1
says 'has 600000 bytes of stack, and the limit is 524288'
fails env ACCKILN_GPU_HEAP_SIZE=300000 ./a.out 1
says 'heap'

# The heap is set before any module is loaded, and the stack only for the kernel that recurses. The
# kernel whose routine takes 400 KB of the heap gets as few gangs as can be.
succeeds with_mock ACC_DEVICE_TYPE=nvidia MOCK_CUDA_CALLS=1 MOCK_CUDA_TRACE=1 ./a.out 1
[ "$(grep -E '^cu(CtxSetLimit|ModuleLoad|LaunchKernel)' out | xargs)" = \
    "cuCtxSetLimit cuModuleLoadDataEx cuLaunchKernel cuCtxSetLimit cuLaunchKernel cuLaunchKernel" ] ||
    fail "$(cat out)"
says '^main_kernel3<<<1,1,1;'

# A file that only exports routines has them in its kernel module, for a link by hand.
succeeds acckiln-flang -fc1 -emit-hlfir library.f90 -o library.mlir
succeeds acckiln-opt --emit=kernels library.mlir
says 'linkage=relocatable'
says 'func.func @_QMlibraryPplain'
