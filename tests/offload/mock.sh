# For the tests that run programs on the mock driver. It copies memory, and runs none of their kernels.
. "$(dirname "$0")/../driver/common.sh"

# A mock that was built with AddressSanitizer needs that to be loaded first.
mock=$build/tests/device/mock
sanitizer=$(ldd "$mock/libcuda.so.1" | awk '/libasan/ { print $3 }')
with_mock() {
    env LD_LIBRARY_PATH="$mock" LD_PRELOAD="$sanitizer" "$@"
}
needs_ptxas
