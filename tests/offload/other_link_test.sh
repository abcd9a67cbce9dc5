# In a link that does not wrap free, the copies of declared allocatables and of what a file enters
# and deallocates itself still end with their variables.
. "$(dirname "$0")/../driver/common.sh"

for program in clauses declared; do
    succeeds acckiln-flang -w --offload-arch=emu -c "$tests/programs/$program.f90"
    is_silent flang-22 "$program.o" "$build/lib/acckiln/libacckiln_runtime.a"
    passes env ACC_DEVICE_TYPE=emu ./a.out
done
